#pragma once

// Conservative searches, on which exact queries rest. They find every primitive that could be the answer if neither the
// query nor the vertices had been rounded to `float`, and a test in `double` or exact arithmetic decides.

#include <glimt/accel/primitives.h>

namespace glimt {

/// A ray that has been rounded to `float`. It looks for surfaces at t in [0, t_max].
template <class F>
struct RoundedRay {
    Ray<F> ray;
    F t_max;
    /// A bound on the errors that the ray and the vertices had before they were rounded.
    F error_bound;
};

struct Candidate {
    /// The ray's index in the batch; then as in `Hit`, but `instance` may be `none` for a face in world space.
    uint32_t ray, instance, face;
    /// Bounds on the t of a hit. The upper one is finite only if there surely is a hit, beyond the ray's origin.
    float least_t, most_t;
};

class CandidateTest {
  public:
    /// It may lower the `t_max` of their rays, and ends a ray with a negative one. A candidate may come again.
    virtual void test(std::span<const Candidate> candidates) = 0;

  protected:
    ~CandidateTest() = default;
};

/// A point that has been rounded to `float`. It looks for surfaces within `radius`.
struct RoundedPoint {
    Point<float> position;
    float radius, error_bound;
};

class DistanceTest {
  public:
    /// Gives a new radius, which is not below the least distance so far.
    virtual float test(uint32_t instance, uint32_t face) = 0;

  protected:
    ~DistanceTest() = default;
};

/// Calls `visit(instance, face)` for every primitive but the unbounded planes.
void for_each_bounded(const Primitives& primitives, auto visit) {
    for (uint32_t instance = 0; instance < primitives.instances.size(); ++instance) {
        const auto [first, count] = primitives.faces_of_instances[instance];
        for (uint32_t face = first; face < first + count; ++face) visit(instance, face);
    }
    for (const MeshInstance& inst : primitives.curve_instances) {
        const CurvesView& curves = primitives.curves[inst.mesh];
        for (uint32_t i = 0; i < curves.points.size(); ++i) {
            if (starts_segment(curves, i)) visit(inst.instance, i | segment_bit);
        }
    }
    for (uint32_t i = 0; i < primitives.bounded_count; ++i) visit(primitives.analytics[i].instance, none);
}

/// The searches of a BVH. They leave out the unbounded planes, and see the scene as the shutter opens.
class ConservativeSearch {
  public:
    virtual void find_candidates(std::span<const RoundedRay<float>> rays, CandidateTest& test) const = 0;
    virtual void find_near(RoundedPoint point, DistanceTest& test) const = 0;

  protected:
    ~ConservativeSearch() = default;
};

inline namespace GLIMT_ISA {

/// A bound on how far the true ray's origin is from this one, with room for the roundings that scale with it. The slab
/// test and the leaf test allow for those that grow along the ray.
inline float padding_of(const RoundedRay<float>& rounded) {
    return 8 * roundoff<float> * max_component(abs(rounded.ray.origin)) + rounded.error_bound;
}

/// The same in an instance's object space. It includes the error of the direction, over the way to any hit there.
inline float padding_of(const RoundedRay<float>& rounded, const MeshInstance& inst) {
    const Vector<float> reach =
        as<Vector>(abs(rounded.ray.origin)) * 2.0f + as<Vector>(max(abs(inst.bounds.min), abs(inst.bounds.max)));
    const Vector<float> error = reach * (16 * roundoff<float>)+Vector<float>{1, 1, 1} * rounded.error_bound;
    const auto& [origin, axes] = inst.to_local;
    return max_component(to_world(Basis<float>{abs(axes.x), abs(axes.y), abs(axes.z)}, error)) +
           16 * roundoff<float> * max_component(abs(origin));
}

}  // namespace GLIMT_ISA
}  // namespace glimt
