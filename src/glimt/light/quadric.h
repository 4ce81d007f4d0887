#pragma once

// An emissive disk, cylinder or sphere, however it is cut and stretched. Each bit of its surface is picked in
// proportion to the volume of the cone from the shading point to it. That favours what faces the point, an affine map
// scales all volumes alike, and the density of a direction is just the cube of the distance over three times the whole
// volume.

#include <glimt/light/emission.h>
#include <glimt/light/light_sample.h>
#include <glimt/sampling/warp.h>

namespace glimt {

template <class F>
struct QuadricEmitter {
    Frame<F> to_world;
    Basis<F> to_local;
    /// The cube root of the factor by which `to_world` scales volumes.
    F size;
    F unused{};
    /// Of its points' coordinates.
    F error_bound;
    /// As in `Quadric`.
    F low, high, turns, first_angle, angle_span;
    UintOf<F> flags, instance;
    /// In proportion to the light that it gives off.
    F power;
    Emission<F> emission;
};

namespace quadric_flag {
inline constexpr uint32_t disk = 1, sphere = 2;
/// The sides that are sampled: a disk's outside is that of +z.
inline constexpr uint32_t outside = 4, inside = 8;
inline constexpr uint32_t reversed = 16, unseen = 32;
}  // namespace quadric_flag

/// A quadric as seen from a point, in its own coordinates.
template <class F>
struct QuadricView {
    Mask<F> is_disk, is_sphere;
    /// The unit vector to the point from a sphere's centre, or from a cylinder's axis, and how far that is.
    Vector<F> toward;
    F distance;
    /// The angle from `toward` at which the outside turns away, and `volume_up_to` that.
    F horizon, before_horizon;
    /// Three times the volumes of the cones over the sides that shine towards the point.
    F outer_volume, inner_volume;
};

inline namespace GLIMT_ISA {

/// Three times the volume of the cone over an uncut sphere or cylinder, from `toward` up to an angle. It rises as far
/// as the horizon, and then falls.
template <Real F>
F volume_up_to(const QuadricView<F>& view, F angle) {
    const SinCos<F> half = sin_cos_turns(angle * (0.25f / pi<F>));
    return select(view.is_sphere, 4 * pi<F> * square(half.sin) * (view.distance * square(half.cos) - 1.0f),
                  4.0f * (2.0f * view.distance * half.sin * half.cos - angle));
}

template <Real F>
QuadricView<F> view_from(const QuadricEmitter<F>& emitter, Point<F> from) {
    constexpr float clearance = 1e-4f;  // Nearer to the outside than this, rounding swamps its volume.
    const auto has = [&](uint32_t flag) { return (emitter.flags & flag) != 0U; };
    const Vector<F> local = to_world(emitter.to_local, from - emitter.to_world.origin);
    QuadricView<F> view{};
    view.is_disk = has(quadric_flag::disk);
    view.is_sphere = has(quadric_flag::sphere);
    const Vector<F> away{local.x, local.y, select(view.is_sphere, local.z, F(0))};
    view.toward = normalize(away, {F(1), F(0), F(0)});
    view.distance = length(away);
    view.horizon = arctan2(safe_sqrt(square(view.distance) - 1.0f), F(1));
    view.before_horizon = volume_up_to(view, view.horizon);

    const F under_disk = pi<F> * emitter.turns * (1.0f - square(emitter.low)) * local.z;
    const F outer = select(view.is_disk, under_disk, select(view.distance > 1 + clearance, view.before_horizon, F(0)));
    const F inner = select(view.is_disk, -under_disk, view.before_horizon + 4 * pi<F>);
    view.outer_volume = select(has(quadric_flag::outside), max(outer, F(0)), F(0));
    view.inner_volume = select(has(quadric_flag::inside), max(inner, F(0)), F(0));
    return view;
}

/// The density with which `sample` picks the emitter's point at that distance.
template <Real F>
F pdf(const QuadricEmitter<F>& emitter, const QuadricView<F>& view, F distance) {
    const F volume = view.outer_volume + view.inner_volume, reach = distance / emitter.size;
    return select(volume > 0.0f, square(reach) * (reach / volume), F(0));
}

/// The outward normal at a point of an uncut sphere or cylinder. `side` is the choice of the outside.
template <Real F>
Vector<F> sample_normal(const QuadricView<F>& view, Choice<F> side, F turns) {
    // A cylinder's two halves, to the left and right of `toward`, share the number.
    const Choice<F> left = choose(side.rest, 0.5f);
    const F share = select(view.is_sphere, side.rest, left.rest);
    const F wanted = select(side.yes, share * view.outer_volume, view.before_horizon - share * view.inner_volume);

    // By bisection, since for a cylinder this is Kepler's equation.
    constexpr int halvings = 16;
    F step = 0.5f * select(side.yes, view.horizon, view.horizon - pi<F>);
    F angle = select(side.yes, F(0), F(pi<F>)) + step;
    for (int i = 0; i < halvings; ++i) {
        step = step * 0.5f;
        angle = angle + select(volume_up_to(view, angle) < wanted, step, -step);
    }

    const SinCos<F> turn = sin_cos(angle);
    const Vector2<F> ring = on_circle(turn.sin, turns);
    const Vector<F> sideways = Vector<F>{-view.toward.y, view.toward.x, F(0)} * select(left.yes, turn.sin, -turn.sin);
    return view.toward * turn.cos +
           select(view.is_sphere, to_world(basis_around(view.toward), Vector<F>{ring.x, ring.y, F(0)}), sideways);
}

template <Real F>
LightSample<F> sample(const QuadricEmitter<F>& emitter, const Textures& textures, Point<F> from, Vector2<F> u) {
    const QuadricView<F> view = view_from(emitter, from);
    const F volume = view.outer_volume + view.inner_volume;
    if (!any(volume > 0.0f)) return {};

    const Choice<F> outside = choose(u.x, view.outer_volume / volume);
    const F ring = sqrt(mix(square(emitter.low), F(1), u.x));
    const Vector2<F> on_disk = on_circle(ring, u.y * emitter.turns);
    Vector<F> normal{F(0), F(0), F(1)};
    if (any(!view.is_disk)) normal = select(view.is_disk, normal, sample_normal(view, outside, u.y));
    const Point<F> p = select(view.is_disk, Point<F>{on_disk.x, on_disk.y, F(0)},
                              Point<F>{normal.x, normal.y, select(view.is_sphere, normal.z, 2.0f * u.y - 1.0f)});

    // What is cut from a sphere or a cylinder is sampled too, and fails.
    const F signed_turns = arctan2(p.y, p.x) * (0.5f / pi<F>);
    const F along = select(view.is_disk, u.y, (signed_turns - floor(signed_turns)) / emitter.turns);
    const F level = clamp(p.z, -1.0f, 1.0f);
    const Mask<F> is_kept =
        volume > 0.0f && (view.is_disk || (along <= 1.0f && level >= emitter.low && level <= emitter.high));
    const F latitude = (arctan2(sqrt(p.x * p.x + p.y * p.y), -p.z) - emitter.first_angle) / emitter.angle_span;
    const F up = select(view.is_disk, (1.0f - ring) / (1.0f - emitter.low), select(view.is_sphere, latitude, u.y));

    const Point<F> position = to_world(emitter.to_world, p);
    const Vector<F> outward = normalize(to_local(emitter.to_local, normal) * emitter.size);
    const Vector<F> front = select((emitter.flags & quadric_flag::reversed) != 0U, -outward, outward);
    const Vector<F> to_light = position - from;
    const F distance = length(to_light), error_bound = emitter.error_bound + shadow_epsilon * distance;
    const Vector<F> direction = to_light * (1.0f / distance);
    const TexturePoint<F> point{.position = position, .normal = front, .uv = {along, up}, .instance = emitter.instance};
    const Spectrum<F> radiance = evaluate(emitter.emission, textures, point, direction, is_kept);
    const F density = select(is_kept && distance > 2.0f * error_bound, pdf(emitter, view, distance), F(0));
    const LightSample<F> found =
        light_sample(direction, radiance, density, to_light + outward * select(outside.yes, error_bound, -error_bound),
                     select(view.is_disk, outward, Vector<F>{}));
    return unseen_where((emitter.flags & quadric_flag::unseen) != 0U, found);
}

}  // namespace GLIMT_ISA
}  // namespace glimt
