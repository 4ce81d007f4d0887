#include <glimt/accel/bvh/flat_list.h>

namespace glimt::bvh {
namespace {

Triangle<double> turned(const Triangle<double>& triangle) { return {triangle.b, triangle.c, triangle.a}; }

/// The magnitude of the terms in the plane equation of the parallelogram that completes `half`.
double height_scale(const Triangle<double>& half) {
    const auto& [a, b, c] = half;
    return dot(abs(normalize(area_normal(half))), max(max(abs(a), abs(b + (c - a))), max(abs(b), abs(c))));
}

/// The quad of a single face. u grows from a to b, and v from a to c.
FlatQuad<double> half_quad(const Triangle<double>& half) {
    const auto& [a, b, c] = half;
    const Vector<double> normal = normalize(area_normal(half)), center = as<Vector>(b) + (c - b) * 0.5;
    const Vector<double> across_u = cross(c - a, normal) * (1 / area(half));
    const Vector<double> across_v = cross(normal, b - a) * (1 / area(half));
    return {.normal = normal,
            .offset = dot(normal, center),
            .across_u = across_u,
            .u_at_origin = -dot(across_u, center),
            .across_v = across_v,
            .v_at_origin = -dot(across_v, center),
            .steepness = sqrt(3 * max(length_squared(across_u), length_squared(across_v))),
            .error_bound = 6 * roundoff<float> * height_scale(half),
            .is_half = 1,
            .unused = 0};
}

/// The quad of two faces, if they form a planar parallelogram to within rounding.
std::optional<FlatQuad<double>> whole_quad(Triangle<double> half, Triangle<double> other) {
    for (int turn = 0; turn < 9; ++turn, half = turned(half)) {
        if (turn % 3 == 0) other = turned(other);
        if (!(other.b == half.c && other.c == half.b)) continue;
        FlatQuad<double> quad = half_quad(half);
        const Vector<double> error = other.a - (half.b + (half.c - half.a));
        const double warp = abs(dot(error, quad.normal));
        if (max(abs(dot(error, quad.across_u)), abs(dot(error, quad.across_v))) > FlatList::uv_tolerance / 2) break;
        if (warp > quad.error_bound) break;
        quad.error_bound += warp;
        quad.is_half = 0;
        return quad;
    }
    return std::nullopt;
}

FlatQuad<float> rounded(const FlatQuad<double>& quad) {
    const auto round = [](double x) { return static_cast<float>(x); };
    return {cast<float>(quad.normal),
            round(quad.offset),
            cast<float>(quad.across_u),
            round(quad.u_at_origin),
            cast<float>(quad.across_v),
            round(quad.v_at_origin),
            round(quad.steepness),
            round(quad.error_bound),
            quad.is_half,
            0};
}

BoundingSphere bounding_sphere(const Analytic& shape) {
    if (shape.quadric.kind != Quadric::Kind::Sphere) {
        return {center(shape.bounds), 0.501f * length(diagonal(shape.bounds))};
    }
    return {cast<float>(shape.to_world.origin), static_cast<float>(outer_radius(shape.to_world.axes))};
}

}  // namespace

std::optional<FlatList> make_flat_list(const Primitives& primitives) {
    const uint32_t count = primitives.world_faces.count;
    if (count > 2 * FlatList::most || !primitives.mesh_instances.empty() || !primitives.motions.empty())
        return std::nullopt;
    const auto exact = [&](uint32_t face) { return cast<double>(triangle_of(primitives, face)); };
    FlatList all;
    for (uint32_t face = 0; face < count; ++face) {
        const auto whole = face + 1 < count ? whole_quad(exact(face), exact(face + 1)) : std::nullopt;
        all.quads.push_back(rounded(whole.value_or(half_quad(exact(face)))));
        if (!(all.quads.back().steepness < 1e12f)) return std::nullopt;
        for (const uint32_t each : {face, whole ? face + 1 : face}) {
            const Triangle<float> corners = triangle_of(primitives, each);
            all.faces.push_back({corners, each, primitives.faces[each].instance, 0});
            all.reach = max(all.reach, length(max(abs(corners.a), max(abs(corners.b), abs(corners.c)))));
        }
        face = all.faces.back().face;
    }
    if (all.quads.size() + primitives.bounded_count > FlatList::most) return std::nullopt;
    for (uint32_t i = 0; i < primitives.bounded_count; ++i)
        all.spheres.push_back(bounding_sphere(primitives.analytics[i]));
    return all;
}

}  // namespace glimt::bvh
