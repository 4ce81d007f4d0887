#pragma once

#include <glimt/geometry/box.h>
#include <glimt/scene/scene.h>

#include <vector>

namespace glimt {

/// Figures of shapes in world space.
struct Measures {
    /// Those without area too.
    uint64_t triangles = 0;
    /// Of the triangles.
    double area = 0;
    /// Tight; unbounded planes are left out.
    Box<double> bounds;
};

struct Summary {
    /// Every instance counts.
    Measures total;
    /// For each of the scene's objects.
    std::vector<Measures> objects;
};

[[nodiscard]] Summary summarize(const Scene& scene);

}  // namespace glimt
