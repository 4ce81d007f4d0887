#pragma once

#include <glimt/geometry/box.h>
#include <glimt/scene/scene.h>

#include <vector>

namespace glimt {

/// Statistics of shapes in world space.
struct Measures {
    /// This includes degenerate triangles.
    uint64_t triangles = 0;
    /// The area of the triangles only.
    double area = 0;
    /// Tight bounds, without unbounded planes.
    Box<double> bounds;
};

struct Summary {
    /// The sum over all instances.
    Measures total;
    /// For each of the scene's objects.
    std::vector<Measures> objects;
};

[[nodiscard]] Summary summarize(const Scene& scene);

}  // namespace glimt
