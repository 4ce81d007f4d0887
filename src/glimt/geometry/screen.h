#pragma once

#include <glimt/geometry/ray.h>
#include <glimt/math/projection.h>

#include <optional>

namespace glimt {

/// A part of an image, in pixels from its top left corner.
template <class F>
struct Viewport {
    F x{}, y{}, width{1}, height{1};
};

/// The transforms from a world point to its pixel.
template <class F>
struct Projector {
    /// Orthonormal: x right, y down, z forward.
    Frame<F> pose{};
    /// From view space to `clip`.
    Matrix4<F> projection{};
    ClipSpace clip = ClipSpace::OpenGl;
    Viewport<F> viewport{};
};

template <class F>
struct ScreenPoint {
    /// Continuous: the top left pixel's centre is (0.5, 0.5), and y runs down.
    Vector2<F> pixel{};
    /// Along the view axis, in the world's unit.
    F depth{};
};

inline namespace GLIMT_ISA {

/// The aspect ratio, width over height; 0 without a height.
template <std::floating_point F>
constexpr F aspect(const Viewport<F>& viewport) {
    return viewport.height > 0 ? viewport.width / viewport.height : 0;
}

/// Projects a point. Empty behind the camera, but not outside the viewport or beyond the near and far planes.
template <std::floating_point F>
constexpr std::optional<ScreenPoint<F>> to_screen(const Projector<F>& projector, Point<F> p) {
    const Point<F> local = to_local(projector.pose, p);
    const std::optional<Point<F>> device =
        divide_by_w(projector.projection * Vector4<F>{local.x, -local.y, -local.z, 1});
    if (!device || local.z < 0) return std::nullopt;
    const auto& [x, y, width, height] = projector.viewport;
    const F up = device->y * top_edge<F>(projector.clip);
    return ScreenPoint<F>{{x + (1 + device->x) / 2 * width, y + (1 - up) / 2 * height}, local.z};
}

/// The points that land on `pixel`, as a ray whose t is their depth. Empty if the viewport or the view has no area.
template <std::floating_point F>
constexpr std::optional<Ray<F>> ray_through(const Projector<F>& projector, Vector2<F> pixel) {
    const auto& [x, y, width, height] = projector.viewport;
    if (!(width > 0 && height > 0)) return std::nullopt;
    const Vector2<F> device{(pixel.x - x) / width * 2 - 1,
                            (1 - (pixel.y - y) / height * 2) * top_edge<F>(projector.clip)};
    // In clip space the ray is where (x, y) - device * w vanishes: two linear equations, solved here by Cramer's rule.
    // They leave out z, and with it the precision that unprojecting the near and far planes would lose.
    const auto term = [&](size_t column) {
        const Vector4<F>& v = projector.projection.columns[column];
        return Vector2<F>{v[0], v[1]} - device * v[3];
    };
    const F area = cross(term(0), term(1));
    if (area == 0) return std::nullopt;
    const Point<F> start{cross(term(1), term(3)) / area, cross(term(0), term(3)) / area, 0};
    const Vector<F> step{cross(term(2), term(1)) / area, cross(term(2), term(0)) / area, 1};
    return to_world(projector.pose, Ray<F>{start, step});
}

}  // namespace GLIMT_ISA
}  // namespace glimt
