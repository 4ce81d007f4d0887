#pragma once

#include <glimt/geometry/box.h>
#include <glimt/geometry/triangle.h>
#include <glimt/scene/scene.h>
#include <glimt/scene/sweep.h>

#include <span>
#include <vector>

namespace glimt {

struct PartMotion {
    /// Of `Placed::placement`.
    Sweep sweep;
    /// If its mesh deforms, one for each of those frames.
    std::shared_ptr<const std::vector<Mesh>> meshes;
};

/// One part of one object. Its place in the list that `place` gives is its instance id in every layer.
struct Placed : Part {
    uint32_t object = 0;
    /// The object's number for the part's first triangle.
    size_t first_primitive = 0;
    /// From the shape's stored numbers, or from its `Quadric`, to the world.
    Frame<double> placement{};
    bool reversed = false;
    /// How it moves while the shutter is open, once `Shutter` has said. Null if it does not.
    std::shared_ptr<const PartMotion> motion{};
};

/// From a mesh's stored numbers, or from a round shape's `Quadric`, to the shape's coordinates.
[[nodiscard]] Frame<double> own_frame(const Shape& shape);

/// Every part of every object that is not absent, in a world whose origin is moved to `anchor`.
[[nodiscard]] std::vector<Placed> place(const Scene& scene, Point<double> anchor = {});

[[nodiscard]] Triangle<double> world_triangle(const Mesh& mesh, size_t triangle, const Frame<double>& placement);

/// Whether the part's front, in the world, is opposite to the side that its triangles' winding gives.
[[nodiscard]] bool faces_against_winding(const Placed& part);

/// The bounds of a mesh's triangles or of a round shape. An unbounded plane's are empty.
[[nodiscard]] Box<double> tight_bounds(const Shape& shape, const Frame<double>& placement);

/// Bounds of all the parts, in time that does not grow with the size of instanced meshes. Turned meshes loosen them.
[[nodiscard]] Box<double> quick_bounds(const Scene& scene, std::span<const Placed> parts);

}  // namespace glimt
