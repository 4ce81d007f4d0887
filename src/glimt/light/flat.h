#pragma once

#include <glimt/geometry/triangle.h>
#include <glimt/light/emission.h>
#include <glimt/light/light_sample.h>
#include <glimt/sampling/solid_angle.h>
#include <glimt/simd/records.h>

namespace glimt {

/// An emissive triangle, or two that form a rectangle: the points corner + s side_s + t side_t.
template <class F>
struct FlatEmitter {
    Point<F> corner;
    F area;
    Vector<F> side_s;
    /// How far the faces may be from this plane.
    F error_bound;
    Vector<F> side_t;
    F unused;
    Vector<F> front;
    UintOf<F> flags;
    /// The mean, if it has a pattern.
    Spectrum<F> radiance;
    /// An index into the patterns, or `none`.
    UintOf<F> pattern;
};

/// How the emission of a triangle varies.
template <class F>
struct FlatPattern {
    Emission<F> emission;
    /// Texture coordinates: at the corner, and their change along each side.
    Vector2<F> uv, uv_s, uv_t;
    UintOf<F> instance, triangle;
};

namespace flat_flag {
inline constexpr uint32_t rectangle = 1, two_sided = 2, unseen = 4;
}  // namespace flat_flag

/// A flat emitter as seen from a point.
template <class F>
struct FlatView {
    Vector<F> to_corner;
    /// The point's distance from the plane, and the unit normal that points from the plane to it.
    F height;
    Vector<F> normal;
    Mask<F> is_lit, is_rectangle;
    /// Whether directions are sampled, not points: that is better when near, but costly, and imprecise if it looks
    /// small.
    Mask<F> by_solid_angle;
    F solid_angle;
    SphericalRectangle<F> rectangle;
    SphericalTriangle<F> triangle;
};

inline namespace GLIMT_ISA {

template <Real F>
FlatView<F> view_from(const FlatEmitter<F>& emitter, Point<F> from) {
    FlatView<F> view{};
    view.to_corner = emitter.corner - from;
    const F signed_height = -dot(view.to_corner, emitter.front);
    view.height = abs(signed_height);
    view.normal = emitter.front * copysign(F(1), signed_height);
    view.is_lit =
        select((emitter.flags & flat_flag::two_sided) != 0U, view.height, signed_height) > emitter.error_bound;
    view.is_rectangle = (emitter.flags & flat_flag::rectangle) != 0U;
    const Vector<F> diagonal = emitter.side_s + emitter.side_t;
    const F size_squared = length_squared(emitter.side_s) + length_squared(emitter.side_t);
    const Mask<F> is_near = view.is_lit && length_squared(view.to_corner + diagonal * 0.5f) < 2.0f * size_squared;
    if (any(view.is_rectangle && is_near)) {
        const Vector2<F> size{length(emitter.side_s), length(emitter.side_t)};
        const Vector2<F> low{dot(view.to_corner, emitter.side_s) / size.x,
                             dot(view.to_corner, emitter.side_t) / size.y};
        const F per_height = 1.0f / view.height;
        view.rectangle = spherical_rectangle(low * per_height, (low + size) * per_height);
    }
    if (any(!view.is_rectangle && is_near)) {
        view.triangle =
            spherical_triangle(view.to_corner, view.to_corner + emitter.side_s, view.to_corner + emitter.side_t);
    }
    view.solid_angle = select(view.is_rectangle, view.rectangle.solid_angle, view.triangle.solid_angle);
    view.by_solid_angle = is_near && view.solid_angle > 2e-3f;
    return view;
}

/// The density with which `sample` picks the emitter's point at that distance.
template <Real F>
F pdf(const FlatEmitter<F>& emitter, const FlatView<F>& view, F distance) {
    const F by_area = square(distance) / emitter.area * (distance / view.height);
    return select(view.is_lit, select(view.by_solid_angle, 1.0f / view.solid_angle, by_area), F(0));
}

/// At the point (s, t) of the triangle, in the lanes that have a `pattern`.
template <Real F>
[[gnu::noinline]] Spectrum<F> patterned_radiance(const std::vector<FlatPattern<float>>& patterns,
                                                 const Textures& textures, UintOf<F> pattern, Point<F> position,
                                                 Vector<F> front, Vector2<F> st, Vector<F> direction) {
    const FlatPattern<F> own = gather(patterns, select(pattern != none, pattern, 0U));
    const TexturePoint<F> point{.position = position,
                                .normal = front,
                                .uv = own.uv + own.uv_s * st.x + own.uv_t * st.y,
                                .instance = own.instance,
                                .triangle = own.triangle,
                                .weights = st};
    return evaluate(own.emission, textures, point, direction, pattern != none);
}

template <Real F>
LightSample<F> sample(const FlatEmitter<F>& emitter, const std::vector<FlatPattern<float>>& patterns,
                      const Textures& textures, Point<F> from, Vector2<F> u) {
    const FlatView<F> view = view_from(emitter, from);
    if (!any(view.is_lit)) return {};

    const Vector2<F> st = select(view.is_rectangle, u, sample_triangle(u));
    Vector<F> to_light = view.to_corner + emitter.side_s * st.x + emitter.side_t * st.y;
    if (const Mask<F> these = view.by_solid_angle && view.is_rectangle; any(these)) {
        const Vector2<F> slope = sample(view.rectangle, u), size = view.rectangle.high - view.rectangle.low;
        const Vector<F> sideways = emitter.side_s * (slope.x / size.x) + emitter.side_t * (slope.y / size.y);
        to_light = select(these, sideways - view.normal * view.height, to_light);
    }
    if (const Mask<F> these = view.by_solid_angle && !view.is_rectangle; any(these)) {
        const Vector<F> way = sample(view.triangle, u);
        to_light = select(these, way * (view.height / max(-dot(way, view.normal), F(1e-6f))), to_light);
    }

    const F distance = length(to_light);
    const Vector<F> direction = to_light * (1.0f / distance);
    Spectrum<F> radiance = emitter.radiance;
    if (const Mask<F> these = view.is_lit && emitter.pattern != none; any(these)) {
        const Vector<F> offset = to_light - view.to_corner;
        const F whole = dot(cross(emitter.side_s, emitter.side_t), emitter.front);
        const F s = clamp(dot(cross(offset, emitter.side_t), emitter.front) / whole, 0.0f, 1.0f);
        const F t = clamp(dot(cross(emitter.side_s, offset), emitter.front) / whole, 0.0f, 1.0f - s);
        radiance = select(these,
                          patterned_radiance(patterns, textures, select(these, emitter.pattern, none),
                                             emitter.corner + offset, emitter.front, {s, t}, direction),
                          radiance);
    }
    return unseen_where(
        (emitter.flags & flat_flag::unseen) != 0U,
        light_sample(direction, radiance, pdf(emitter, view, distance),
                     to_light + view.normal * (emitter.error_bound + shadow_epsilon * distance), view.normal));
}

}  // namespace GLIMT_ISA
}  // namespace glimt
