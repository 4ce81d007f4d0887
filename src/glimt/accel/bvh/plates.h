#pragma once

// A scene of a few dozen faces needs no tree: it is faster to hold a ray in each lane and try them all. A cheap test
// that errs towards a hit names each ray's likeliest face, and the exact test confirms it. The tree takes the few rays
// that this leaves in doubt, so the answers are the same.

#include <glimt/accel/accelerator.h>

#include <optional>

namespace glimt::bvh {

/// A parallelogram of two faces, or the half u + v < 0 of one. Its points have u and v in [-1, 1].
template <class F>
struct Plate {
    Vector<F> normal;
    F offset;
    Vector<F> across_u;
    F u_at_origin;
    Vector<F> across_v;
    F v_at_origin;
    /// The most that u or v changes in a step that changes no coordinate by more than 1.
    F steepness;
    /// The most by which the height of a point just above it can be wrong.
    F slack;
    UintOf<F> is_half, unused;
};

template <class F>
struct PlateFace {
    Triangle<F> corners;
    UintOf<F> face, instance, unused;
};

struct Ball {
    Point<float> center;
    float radius;
};

struct Plates {
    static constexpr uint32_t most = 64;
    /// How far the faces' corners may be from those of the parallelogram, in u and v.
    static constexpr float blur = 2e-4f;

    std::vector<Plate<float>> plates;
    /// Two for each plate: where u + v is below zero, and above.
    std::vector<PlateFace<float>> faces;
    /// Around each bounded analytic shape.
    std::vector<Ball> balls;
    /// No point of a plate is farther from the origin.
    float reach = 0;
};

/// None if the scene has too much, or has copies or motion.
[[nodiscard]] std::optional<Plates> make_plates(const Primitives& primitives);

}  // namespace glimt::bvh
