#pragma once

#include <glimt/inspect/contestant.h>
#include <glimt/render/renderer.h>

#include <array>
#include <string>
#include <vector>

namespace glimt {

/// Each figure is the best of several rounds, in which the contestants take turns.
struct AcceleratorTiming {
    Contestant contestant;
    double build_seconds = 0;
    size_t bytes = 0;
    /// On one thread, with the rays of a real render: from the camera, from later bounces, and towards lights.
    /// Zero if the render has none of a kind.
    std::array<double, 3> rays_per_second{};
};

struct TriangleTiming {
    std::string name;
    double tests_per_second = 0;
    /// Of the tests, the share that hit.
    double hit_share = 0;
};

/// Every accelerator, and ours with every instruction set that the CPU has.
[[nodiscard]] std::vector<AcceleratorTiming> time_accelerators(const Renderer& renderer, int rounds);

/// The geometry library's three ray-triangle tests, in `float`, on the same random pairs.
[[nodiscard]] std::vector<TriangleTiming> time_triangle_tests(int rounds);

/// A lit room with about 200,000 triangles, for when no scene is given.
[[nodiscard]] Scene bench_scene();

}  // namespace glimt
