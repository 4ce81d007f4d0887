#pragma once

#include <glimt/geometry/plane.h>
#include <glimt/scene/quadric.h>

namespace glimt {

/// A quadric or an unbounded plane. It is intersected in `double`, so a large one loses no precision.
struct Analytic {
    /// Whether it is the plane z = 0, in which case `quadric` is unused.
    bool is_plane;
    uint32_t instance;
    Quadric quadric;
    Frame<double> to_world, to_local;
    /// World-space bounds; empty for a plane.
    Box<float> bounds;
};

/// A point on an analytic shape, in object space.
struct AnalyticPoint {
    Point<double> position;
    Vector<double> normal;
    Vector2<float> uv;
    Vector<double> dpdu, dpdv;
};

inline namespace GLIMT_ISA {

/// The first t beyond `after` at which an object-space ray hits the shape.
inline std::optional<double> intersect(const Ray<double>& local, const Analytic& shape, double after) {
    if (shape.is_plane) return intersect(local, Plane<double>{}, after);
    const auto [entry, exit] = crossings(shape.quadric, local);
    if (!(exit < infinity<double>)) return std::nullopt;
    for (const double t : {entry, exit}) {
        if (t > after && is_kept(shape.quadric, at(local, t))) return t;
    }
    return std::nullopt;
}

/// Reprojects a computed hit point onto the shape to remove its rounding error, and gives the geometry there.
inline AnalyticPoint reproject(const Analytic& shape, Point<double> p) {
    if (shape.is_plane) {
        return {{p.x, p.y, 0}, {0, 0, 1}, {static_cast<float>(p.x), static_cast<float>(p.y)}, {1, 0, 0}, {0, 1, 0}};
    }
    const Quadric& quadric = shape.quadric;
    p = onto_surface(quadric, p);
    return {p, normal_at(quadric, p), uv_at<float>(quadric, p), dpdu(quadric, p), dpdv(quadric, p)};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
