#pragma once

#include <glimt/geometry/box.h>
#include <glimt/geometry/sphere.h>
#include <glimt/scene/shape.h>

#include <optional>

namespace glimt {

/// A unit sphere, disk or cylinder: a surface of revolution about the z axis, swept from +x towards +y.
struct Quadric {
    enum class Kind : uint8_t { Sphere, Disk, Cylinder };

    Kind kind = Kind::Sphere;
    /// The range of its profile: heights from -1 to 1, or a disk's radii.
    double low = -1, high = 1;
    /// The sweep angle in turns (pbrt's phiMax), and the direction in which it ends.
    double turns = 1;
    Vector2<double> end{1, 0};
    /// A sphere's angles from -z to `low`, and from there to `high`.
    double first_angle = 0, angle_span = pi<double>;
};

/// Empty for a mesh or a plane.
[[nodiscard]] std::optional<Quadric> quadric_of(const Shape& shape);

[[nodiscard]] bool is_whole_sphere(const Quadric& quadric);

[[nodiscard]] Point<double> point_at(const Quadric& quadric, Vector2<double> uv);

/// The tight world-space bounds of a quadric.
[[nodiscard]] Box<double> bounds_of(const Quadric& quadric, const Frame<double>& placement);

/// The area under a linear map, by quadrature. It is exact for a similarity transform.
[[nodiscard]] double area_of(const Quadric& quadric, const Basis<double>& axes);

/// The radius of a bounding sphere for the unit sphere under a linear map. It is tight for a similarity transform.
[[nodiscard]] double outer_radius(const Basis<double>& axes);

inline namespace GLIMT_ISA {

/// Whether the direction (x, y) is within the sweep angle.
inline bool is_swept(const Quadric& quadric, double x, double y) {
    const bool before_end = x * quadric.end.y >= y * quadric.end.x;
    return quadric.turns >= 1 || (quadric.turns <= 0.5 ? y >= 0 && before_end : y >= 0 || before_end);
}

/// Whether a point of the unclipped surface lies within the sweep angle and the profile's range.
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

/// Where a ray's line crosses the unclipped surface; infinite if it does not. For a disk, both values are equal.
inline Passage<double> crossings(const Quadric& quadric, Ray<double> ray) {
    constexpr Passage<double> never{infinity<double>, infinity<double>};
    if (quadric.kind == Quadric::Kind::Disk) {
        const double t = -ray.origin.z / ray.direction.z;
        return ray.direction.z == 0 ? never : Passage<double>{t, t};
    }
    // A cylinder's equation is a sphere's with z dropped.
    if (quadric.kind == Quadric::Kind::Cylinder) ray.origin.z = ray.direction.z = 0;
    const auto passage = line_passage(ray, Sphere<double>{});
    return passage ? *passage : never;
}

/// Reprojects a computed hit point onto the unclipped surface.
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

/// The texture coordinates of a point, computed in the precision of `T`.
template <class T>
Vector2<T> uv_at(const Quadric& quadric, Point<double> p) {
    const auto in_t = [](double x) { return static_cast<T>(x); };
    const T turns = arctan2(in_t(p.y + 0.0), in_t(p.x)) * (T(0.5) / pi<T>);
    // A point just outside the sweep angle gets the u of the nearer end.
    const T u = (turns < in_t(quadric.turns - 1) / 2 ? turns + 1 : turns) / in_t(quadric.turns);
    const double ring = sqrt(p.x * p.x + p.y * p.y);
    if (quadric.kind == Quadric::Kind::Disk) return {u, in_t((1 - ring) / (1 - quadric.low))};
    if (quadric.kind == Quadric::Kind::Cylinder) return {u, in_t((p.z + 1) / 2)};
    return {u, (arctan2(in_t(ring), in_t(-p.z)) - in_t(quadric.first_angle)) / in_t(quadric.angle_span)};
}

/// The partial derivatives of position by u and by v.
inline Vector<double> dpdu(const Quadric& quadric, Point<double> p) {
    return Vector<double>{-p.y, p.x, 0} * (2 * pi<double> * quadric.turns);
}
inline Vector<double> dpdv(const Quadric& quadric, Point<double> p) {
    if (quadric.kind == Quadric::Kind::Cylinder) return {0, 0, 2};
    const double ring = max(sqrt(p.x * p.x + p.y * p.y), 1e-30);
    if (quadric.kind == Quadric::Kind::Disk) return Vector<double>{p.x, p.y, 0} * ((quadric.low - 1) / ring);
    return Vector<double>{-p.z * p.x, -p.z * p.y, ring * ring} * (quadric.angle_span / ring);
}

}  // namespace GLIMT_ISA
}  // namespace glimt
