#include <glimt/scene/quadric.h>

namespace glimt {
namespace {

double ring_at(double z) { return sqrt((1 - z) * (1 + z)); }

Quadric swept(Quadric::Kind kind, double low, double high, double degrees) {
    const SinCos<double> end = sin_cos_degrees(degrees);
    const double first_angle = arctan2(ring_at(low), -low);
    return {
        kind, low, high, degrees / 360, {end.cos, end.sin}, first_angle, arctan2(ring_at(high), -high) - first_angle};
}

/// The support function: the greatest dot product of `towards` with a point of the shape.
double support(const Quadric& quadric, Vector<double> towards) {
    // On every circle about the axis, the best point lies in the same direction.
    const double across = is_swept(quadric, towards.x, towards.y)
                              ? sqrt(square(towards.x) + square(towards.y))
                              : max(towards.x, dot(quadric.end, Vector2<double>{towards.x, towards.y}));
    const auto [low, high] = std::array{quadric.low, quadric.high};
    if (quadric.kind == Quadric::Kind::Disk) return max(across * low, across);
    if (quadric.kind == Quadric::Kind::Cylinder) return across + abs(towards.z);
    const double peak = sqrt(square(across) + square(towards.z));
    if (across >= 0 && towards.z >= low * peak && towards.z <= high * peak) return peak;
    return max(across * ring_at(low) + towards.z * low, across * ring_at(high) + towards.z * high);
}

}  // namespace

std::optional<Quadric> quadric_of(const Shape& shape) {
    using enum Quadric::Kind;
    if (const auto* sphere = std::get_if<ExactSphere>(&shape)) {
        const auto height = [&](double z) { return clamp(z / sphere->radius, -1.0, 1.0); };
        return swept(Sphere, height(sphere->z_min), height(sphere->z_max), sphere->degrees);
    }
    if (const auto* disk = std::get_if<ExactDisk>(&shape)) {
        return swept(Disk, disk->inner_radius / disk->radius, 1, disk->degrees);
    }
    if (const auto* tube = std::get_if<ExactCylinder>(&shape)) return swept(Cylinder, -1, 1, tube->degrees);
    return std::nullopt;
}

bool is_whole_sphere(const Quadric& quadric) {
    return quadric.kind == Quadric::Kind::Sphere && quadric.low == -1 && quadric.high == 1 && quadric.turns == 1;
}

Point<double> point_at(const Quadric& quadric, Vector2<double> uv) {
    const SinCos<double> side = sin_cos_turns(uv.x * quadric.turns);
    const auto on_ring = [&](double ring, double z) { return Point<double>{ring * side.cos, ring * side.sin, z}; };
    if (quadric.kind == Quadric::Kind::Disk) return on_ring(mix(1.0, quadric.low, uv.y), 0);
    if (quadric.kind == Quadric::Kind::Cylinder) return on_ring(1, 2 * uv.y - 1);
    const SinCos<double> rise = sin_cos(quadric.first_angle + uv.y * quadric.angle_span);
    return on_ring(rise.sin, -rise.cos);
}

Box<double> bounds_of(const Quadric& quadric, const Frame<double>& placement) {
    const Basis<double> rows = transpose(placement.axes);
    const auto reach = [&](double sign) {
        return Vector<double>{support(quadric, rows.x * sign), support(quadric, rows.y * sign),
                              support(quadric, rows.z * sign)};
    };
    return {placement.origin - reach(-1), placement.origin + reach(1)};
}

double area_of(const Quadric& quadric, const Basis<double>& axes) {
    constexpr int sectors = 16;
    const int rings = quadric.kind == Quadric::Kind::Sphere ? 8 : 1;
    double stretch = 0;
    for (int sector = 0; sector < sectors; ++sector) {
        const SinCos<double> side = sin_cos_turns((sector + 0.5) / sectors * quadric.turns);
        for (int ring = 0; ring < rings; ++ring) {
            const double z = rings > 1 ? mix(quadric.low, quadric.high, (ring + 0.5) / rings) : 0;
            const Vector<double> normal = normal_at(quadric, {ring_at(z) * side.cos, ring_at(z) * side.sin, z});
            stretch += length(to_world(axes, as<Normal>(normal))) / (sectors * rings);
        }
    }
    const double per_radian =
        quadric.kind == Quadric::Kind::Disk ? (1 - square(quadric.low)) / 2 : quadric.high - quadric.low;
    return stretch * per_radian * 2 * pi<double> * quadric.turns;
}

double outer_radius(const Basis<double>& axes) {
    const auto& [x, y, z] = axes;
    const double longest = max(length_squared(x), max(length_squared(y), length_squared(z)));
    return sqrt(longest + abs(dot(x, y)) + abs(dot(y, z)) + abs(dot(z, x)));
}

}  // namespace glimt
