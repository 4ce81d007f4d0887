// Intersects rays with the flat primitive list. Compiled once per instruction set.

#include <glimt/accel/bvh/flat_list.h>
#include <glimt/accel/candidates.h>

namespace glimt::inline GLIMT_ISA {
namespace {

using bvh::FlatFace;
using bvh::FlatList;
using bvh::FlatQuad;

/// Rays for the conservative test. `step` is the direction scaled to a largest component of 1; distances count steps.
struct ScaledRay {
    Vector<Float> origin, step;
    Float steps_per_t;
    /// The position error of a point of the ray near a quad, from rounding here and in the watertight test.
    Float error;
};

ScaledRay scaled_ray(const Ray<Float>& ray, const FlatList& list) {
    const Float size = max_component(abs(ray.direction));
    return {as<Vector>(ray.origin), ray.direction * (1.0f / size), size,
            96 * roundoff<float> * (length(as<Vector>(ray.origin)) + list.reach)};
}

Float loose_dot(Vector<Float> a, Vector<Float> b, Float plus) {
    return loose_multiply_add(a.x, b.x, loose_multiply_add(a.y, b.y, loose_multiply_add(a.z, b.z, plus)));
}

/// A ray's intersection with a quad's plane, with error bounds.
struct PlaneHit {
    Float distance, distance_error, u, v, uv_error;
    /// Whether the ray starts off the plane and moves away from it. Valid only for an origin over the quad.
    Bool leaves;
};

PlaneHit intersect_plane(const FlatQuad<Float>& quad, const ScaledRay& scaled) {
    const Float depth = -loose_dot(quad.normal, scaled.origin, -quad.offset);
    const Float per_depth = 1.0f / loose_dot(quad.normal, scaled.step, 1e-20f);
    const Float distance = depth * per_depth, error = scaled.error * abs(per_depth);
    const Vector<Float> point{loose_multiply_add(scaled.step.x, distance, scaled.origin.x),
                              loose_multiply_add(scaled.step.y, distance, scaled.origin.y),
                              loose_multiply_add(scaled.step.z, distance, scaled.origin.z)};
    return {distance,
            error,
            loose_dot(quad.across_u, point, quad.u_at_origin),
            loose_dot(quad.across_v, point, quad.v_at_origin),
            loose_multiply_add(error, quad.steepness, FlatList::uv_tolerance),
            distance < -quad.error_bound * abs(per_depth)};
}

/// The least distance in a candidate. A smaller one would be denormal, and flushing would erase its quad index.
constexpr float least_entry = 0x1p-120f;

/// A ray's two nearest candidate quads: lower bounds on their distances, with the quad index in the low bits.
struct Candidates {
    Float first = infinity<Float>, second = infinity<Float>;
};

Candidates find_candidates(const FlatList& list, const ScaledRay& scaled) {
    Candidates best;
    for (uint32_t i = 0; i < list.quads.size(); ++i) {
        const PlaneHit at = intersect_plane(broadcast<Float>(list.quads[i]), scaled);
        Float outside = max(abs(at.u), abs(at.v)) - 1.0f;
        if (list.quads[i].is_half != 0) outside = max(outside, 0.5f * (at.u + at.v));
        const Bool misses =
            outside > at.uv_error || at.distance < -at.distance_error || (at.leaves && outside < -at.uv_error);
        const Uint least = std::bit_cast<Uint>(clamp(at.distance - at.distance_error, least_entry, 1e38f));
        const Float entry = select(misses, infinity<Float>, std::bit_cast<Float>((least & ~(FlatList::most - 1)) | i));
        best = {min(best.first, entry), min(best.second, max(best.first, entry))};
    }
    return best;
}

Float distance_in(Float entry) {
    return std::bit_cast<Float>(std::bit_cast<Uint>(entry) & ~(FlatList::most - 1)) - least_entry;
}

/// The t of `intersect_woop`, bit for bit. NaN unless the ray's line passes strictly inside the edges.
Float exact_t(const Ray<Float>& ray, const Triangle<Float>& triangle) {
    using Wide [[gnu::vector_size(8 * lane_count)]] = double;
    const auto wide = [](Float x) { return __builtin_convertvector(x.v, Wide); };
    const auto wide_point = [&](Point<Float> p) { return Point<Wide>{wide(p.x), wide(p.y), wide(p.z)}; };
    const Vector<Float> size = abs(ray.direction);
    const Bool along_z = size.z > max(size.x, size.y), along_y = size.y > size.x;
    const auto viewed = [&]<class V>(V v) {
        return select(along_z, v, select(along_y, V{v.z, v.x, v.y}, V{v.y, v.z, v.x}));
    };
    const Vector<Float> direction = viewed(ray.direction);
    const Point<Float> origin = viewed(ray.origin), a = viewed(triangle.a), b = viewed(triangle.b),
                       c = viewed(triangle.c);
    const Vector2<Float> shear{direction.x / direction.z, direction.y / direction.z};

    const auto [u, v, w] =
        edge_sides(sheared(a - origin, shear), sheared(b - origin, shear), sheared(c - origin, shear));
    const Bool is_inside = (u > 0.0f && v > 0.0f && w > 0.0f) || (u < 0.0f && v < 0.0f && w < 0.0f);
    const Wide depth = depth_of_plane<Wide>(wide_point(origin), {wide(shear.x), wide(shear.y)},
                                            {wide_point(a), wide_point(b), wide_point(c)});
    const Float kept = within_corners(__builtin_convertvector(depth, native::Floats), (a.z - origin.z).v,
                                      (b.z - origin.z).v, (c.z - origin.z).v);
    return select(is_inside, kept * (1.0f / direction.z), std::numeric_limits<float>::quiet_NaN());
}

/// Finds the nearest face, and returns the lanes in which `hit` is certain.
Bool intersect_faces(const FlatList& list, const Ray<Float>& ray, const ScaledRay& scaled, Hit<Float>& hit) {
    const Candidates best = find_candidates(list, scaled);
    const auto is_beyond_hit = [&](Float entry) {
        return entry == infinity<Float> || distance_in(entry) > hit.t * scaled.steps_per_t;
    };
    const Bool misses_all = is_beyond_hit(best.first);
    if (all(misses_all)) return misses_all;
    const Uint number = std::bit_cast<Uint>(best.first) & (FlatList::most - 1);
    const PlaneHit at = intersect_plane(gather(list.quads, number), scaled);
    const FlatFace<Float> face = gather(list.faces, (number << 1) + select(at.u + at.v > 0.0f, Uint(1U), 0U));
    const Float t = exact_t(ray, face.corners);
    const Bool is_hit = t > 0.0f && t <= hit.t;
    hit = {select(is_hit, t, hit.t), select(is_hit, face.instance, none), select(is_hit, face.face, none), 0U};
    const Bool is_on_one_face = abs(at.u + at.v) > 2.0f * at.uv_error && abs(t) >= 0.0f;
    return misses_all || (is_on_one_face && is_beyond_hit(best.second));
}

Bool may_meet(const bvh::BoundingSphere& sphere, const ScaledRay& scaled, Float t_max) {
    const Vector<Float> to_center = as<Vector>(cast<Float>(sphere.center)) - scaled.origin;
    const Float nearest =
        clamp(dot(to_center, scaled.step) / length_squared(scaled.step), 0.0f, t_max * scaled.steps_per_t);
    const float own_size = length(as<Vector>(sphere.center)) + sphere.radius;
    const Float radius = sphere.radius + roundoff<float> * (10.0f * length(to_center) + 2 * own_size);
    return !(length_squared(to_center - scaled.step * nearest) > square(radius));
}

}  // namespace

/// Returns the number of undecided rays, and their indices in `undecided`. `hits` needs room for one more.
// NOLINTNEXTLINE(misc-use-internal-linkage): bvh.cpp declares it.
[[gnu::flatten]] uint32_t intersect_flat_list(const FlatList& list, const Primitives& primitives,
                                              std::span<const Query<float>> queries, HitRules rules, Hit<float>* hits,
                                              uint32_t* undecided) {
    const auto count = static_cast<uint32_t>(queries.size());
    uint32_t retries = 0;
    for (uint32_t first = 0; first < count; first += lane_count) {
        const Bool is_busy = lane_numbers() < count - first;
        const Query<Float> query = gather(queries.data() + first, select(is_busy, lane_numbers(), 0U));
        const ScaledRay scaled = scaled_ray(query.ray, list);
        Hit<Float> hit{clamp(query.t_max, 0.0f, std::numeric_limits<float>::max()), none, none, 0U};
        const Bool is_decided = intersect_faces(list, query.ray, scaled, hit);
        append(hits + first, hit, is_busy);
        for_each_lane(is_busy && !is_decided, [&](int i) { undecided[retries++] = first + i; });
        for (uint32_t shape = 0; shape < list.spheres.size(); ++shape) {
            for_each_lane(is_busy && may_meet(list.spheres[shape], scaled, hit.t),
                          [&](int i) { try_shape(primitives, shape, queries[first + i], rules, hits[first + i]); });
        }
    }
    for (uint32_t i = 0; i < count && primitives.bounded_count < primitives.analytics.size(); ++i) {
        const Hit<float> plane = nearest_plane(primitives, queries[i], rules);
        if (is_nearer(plane, hits[i])) hits[i] = plane;
    }
    return retries;
}

}  // namespace glimt::inline GLIMT_ISA
