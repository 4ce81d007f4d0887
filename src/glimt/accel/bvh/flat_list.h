#pragma once

// A flat primitive list, for scenes of a few dozen faces: testing all of them, one ray per SIMD lane, beats a BVH. A
// cheap conservative test finds each ray's likeliest face, and the watertight test confirms it. The few rays that stay
// undecided go through the BVH, so the results are identical.

#include <glimt/accel/accelerator.h>

#include <optional>

namespace glimt::bvh {

/// A parallelogram of two faces, with u and v in [-1, 1]. A single face is its half with u + v < 0.
template <class F>
struct FlatQuad {
    Vector<F> normal;
    F offset;
    Vector<F> across_u;
    F u_at_origin;
    Vector<F> across_v;
    F v_at_origin;
    /// A bound on the change in u or v over a step of at most 1 in each coordinate.
    F steepness;
    /// The error bound of the distance from the plane, for a point near the quad.
    F error_bound;
    UintOf<F> is_half, unused;
};

template <class F>
struct FlatFace {
    Triangle<F> corners;
    UintOf<F> face, instance, unused;
};

struct BoundingSphere {
    Point<float> center;
    float radius;
};

struct FlatList {
    static constexpr uint32_t most = 64;
    /// How far the faces' vertices may be from the parallelogram's corners, in u and v.
    static constexpr float uv_tolerance = 2e-4f;

    std::vector<FlatQuad<float>> quads;
    /// Two for each quad: the faces where u + v is negative and positive.
    std::vector<FlatFace<float>> faces;
    /// One around each bounded analytic shape.
    std::vector<BoundingSphere> spheres;
    /// The greatest distance of any vertex from the origin.
    float reach = 0;
};

/// Empty if the scene has too many primitives, or has instanced meshes or motion.
[[nodiscard]] std::optional<FlatList> make_flat_list(const Primitives& primitives);

}  // namespace glimt::bvh
