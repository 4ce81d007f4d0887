#pragma once

#include <glimt/geometry/box.h>
#include <glimt/geometry/plane.h>
#include <glimt/geometry/sphere.h>
#include <glimt/math/elementary.h>
#include <glimt/math/frame.h>

namespace glimt {

/// A shape given by a formula. It is intersected in `double`, so its size costs no precision.
struct Analytic {
    enum class Kind : uint8_t { UnitSphere, Plane };

    Kind kind;
    uint32_t instance;
    Frame<double> to_world, to_local;
    /// Empty for a plane.
    Box<float> bounds;
};

/// A point of an analytic shape, in the shape's own coordinates.
struct AnalyticPoint {
    Point<double> position;
    Vector<double> normal;
    Vector2<float> uv;
    Vector<double> along_u, along_v;
};

inline namespace GLIMT_ISA {

/// The first t beyond `after` at which a ray, in the shape's own coordinates, meets it.
inline std::optional<double> intersect(const Ray<double>& local, const Analytic& shape, double after) {
    return shape.kind == Analytic::Kind::Plane ? intersect(local, Plane<double>{}, after)
                                               : intersect(local, Sphere<double>{}, after);
}

/// The point of the shape that `p` lies on, but for rounding.
inline AnalyticPoint settle(const Analytic& shape, Point<double> p) {
    if (shape.kind == Analytic::Kind::Plane) {
        return {{p.x, p.y, 0}, {0, 0, 1}, {static_cast<float>(p.x), static_cast<float>(p.y)}, {1, 0, 0}, {0, 1, 0}};
    }
    const Vector<double> normal = normalize(as<Vector>(p), {0, 0, 1});
    p = as<Point>(normal);
    const double ring = max(sqrt(p.x * p.x + p.y * p.y), 1e-30);
    const Point<float> q = cast<float>(p);
    const float turns = arctan2(q.y, q.x) * (0.5f / pi<float>);
    return {p,
            normal,
            {turns < 0 ? turns + 1 : turns, arctan2(static_cast<float>(ring), -q.z) * (1 / pi<float>)},
            Vector<double>{-p.y, p.x, 0} * (2 * pi<double>),
            Vector<double>{-p.z * p.x, -p.z * p.y, ring * ring} * (pi<double> / ring)};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
