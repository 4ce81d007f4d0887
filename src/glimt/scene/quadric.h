#pragma once

#include <glimt/geometry/box.h>
#include <glimt/geometry/sphere.h>
#include <glimt/scene/shape.h>

#include <optional>

namespace glimt {

/// A round shape at radius 1: a line that is swept round the z axis, from +x towards +y.
struct Quadric {
    enum class Kind : uint8_t { Sphere, Disk, Cylinder };

    Kind kind = Kind::Sphere;
    /// The ends of the line: heights from -1 to 1, or a disk's radii.
    double low = -1, high = 1;
    /// How far it is swept, and the direction in which that ends.
    double turns = 1;
    Vector2<double> end{1, 0};
    /// A sphere's angles from -z to `low`, and from there to `high`.
    double first_angle = 0, angle_span = pi<double>;
};

/// Nothing for a mesh or a plane.
[[nodiscard]] std::optional<Quadric> quadric_of(const Shape& shape);

[[nodiscard]] bool is_whole_sphere(const Quadric& quadric);

[[nodiscard]] Point<double> point_at(const Quadric& quadric, Vector2<double> uv);

/// Tight.
[[nodiscard]] Box<double> bounds_of(const Quadric& quadric, const Frame<double>& placement);

/// Under a linear map; by quadrature, which is exact if that keeps angles.
[[nodiscard]] double area_of(const Quadric& quadric, const Basis<double>& axes);

/// Of a ball that holds the unit sphere under a linear map. It is tight if that keeps angles.
[[nodiscard]] double outer_radius(const Basis<double>& axes);

inline namespace GLIMT_ISA {

/// Whether the sweep passes the direction (x, y).
inline bool is_swept(const Quadric& quadric, double x, double y) {
    const bool before_end = x * quadric.end.y >= y * quadric.end.x;
    return quadric.turns >= 1 || (quadric.turns <= 0.5 ? y >= 0 && before_end : y >= 0 || before_end);
}

/// Whether a point of the whole surface is left by the cuts.
inline bool is_kept(const Quadric& quadric, Point<double> p) {
    if (!is_swept(quadric, p.x, p.y)) return false;
    if (quadric.kind == Quadric::Kind::Disk) {
        const double ring_squared = p.x * p.x + p.y * p.y;
        return ring_squared >= square(quadric.low) && ring_squared <= 1;
    }
    // Rounding must not open a hole at a pole.
    const double z = quadric.kind == Quadric::Kind::Sphere ? clamp(p.z, -1.0, 1.0) : p.z;
    return z >= quadric.low && z <= quadric.high;
}

/// Where a ray's line crosses the whole surface; infinite if it does not. It crosses a disk's plane twice at once.
inline Passage<double> crossings(const Quadric& quadric, Ray<double> ray) {
    constexpr Passage<double> never{infinity<double>, infinity<double>};
    if (quadric.kind == Quadric::Kind::Disk) {
        const double t = -ray.origin.z / ray.direction.z;
        return ray.direction.z == 0 ? never : Passage<double>{t, t};
    }
    // Seen along its axis, a cylinder is a sphere.
    if (quadric.kind == Quadric::Kind::Cylinder) ray.origin.z = ray.direction.z = 0;
    const auto passage = line_passage(ray, Sphere<double>{});
    return passage ? *passage : never;
}

/// The point of the whole surface that `p` lies on, but for rounding.
inline Point<double> onto_surface(const Quadric& quadric, Point<double> p) {
    if (quadric.kind == Quadric::Kind::Sphere) return as<Point>(normalize(as<Vector>(p), {0, 0, 1}));
    if (quadric.kind == Quadric::Kind::Disk) return {p.x, p.y, 0};
    const Vector<double> outward = normalize(Vector<double>{p.x, p.y, 0}, {1, 0, 0});
    return {outward.x, outward.y, p.z};
}

inline Vector<double> normal_at(const Quadric& quadric, Point<double> p) {
    if (quadric.kind == Quadric::Kind::Disk) return {0, 0, 1};
    return {p.x, p.y, quadric.kind == Quadric::Kind::Sphere ? p.z : 0};
}

/// In the precision of `T`.
template <class T>
Vector2<T> uv_at(const Quadric& quadric, Point<double> p) {
    const auto in_t = [](double x) { return static_cast<T>(x); };
    const T turns = arctan2(in_t(p.y + 0.0), in_t(p.x)) * (T(0.5) / pi<T>);
    // Just outside the sweep, the nearer end counts.
    const T u = (turns < in_t(quadric.turns - 1) / 2 ? turns + 1 : turns) / in_t(quadric.turns);
    const double ring = sqrt(p.x * p.x + p.y * p.y);
    if (quadric.kind == Quadric::Kind::Disk) return {u, in_t((1 - ring) / (1 - quadric.low))};
    if (quadric.kind == Quadric::Kind::Cylinder) return {u, in_t((p.z + 1) / 2)};
    return {u, (arctan2(in_t(ring), in_t(-p.z)) - in_t(quadric.first_angle)) / in_t(quadric.angle_span)};
}

/// How a point moves with u, and with v.
inline Vector<double> along_u(const Quadric& quadric, Point<double> p) {
    return Vector<double>{-p.y, p.x, 0} * (2 * pi<double> * quadric.turns);
}
inline Vector<double> along_v(const Quadric& quadric, Point<double> p) {
    if (quadric.kind == Quadric::Kind::Cylinder) return {0, 0, 2};
    const double ring = max(sqrt(p.x * p.x + p.y * p.y), 1e-30);
    if (quadric.kind == Quadric::Kind::Disk) return Vector<double>{p.x, p.y, 0} * ((quadric.low - 1) / ring);
    return Vector<double>{-p.z * p.x, -p.z * p.y, ring * ring} * (quadric.angle_span / ring);
}

}  // namespace GLIMT_ISA
}  // namespace glimt
