#pragma once

#include <glimt/geometry/box.h>
#include <glimt/geometry/triangle.h>
#include <glimt/scene/motion_keys.h>
#include <glimt/scene/shape_cache.h>

#include <span>
#include <vector>

namespace glimt {

struct PartMotion {
    /// The motion keys of `PartInstance::placement`.
    MotionKeys keys;
    /// For a deforming mesh, its geometry at each key.
    std::shared_ptr<const std::vector<Mesh>> meshes;
};

/// An instance: one part of one object. Its index in the result of `place` is its instance id in every layer.
struct PartInstance : Part {
    uint32_t object = 0;
    /// The index of the part's first triangle among those of its object.
    size_t first_primitive = 0;
    /// From the mesh's stored positions, or from the unit `Quadric`, to the world.
    Frame<double> placement{};
    bool reversed = false;
    /// Its motion during the shutter interval, which `Shutter` fills in. Null if it is static.
    std::shared_ptr<const PartMotion> motion{};
    /// The origin of `placement` in the scene's own coordinates.
    Point<double> scene_origin{};
};

/// The transform from a mesh's stored positions, or from the unit `Quadric`, to the shape's coordinates.
[[nodiscard]] Frame<double> own_frame(const Shape& shape);

/// How many numbers its triangles or segments take. A strand's last point takes one too.
[[nodiscard]] size_t primitive_count(const Shape& shape);

/// The instances of all objects that are present, translated so that `world_origin` becomes the origin.
[[nodiscard]] std::vector<PartInstance> place(const Scene& scene, Point<double> world_origin = {});

/// Its placement in the scene's own coordinates, which does not depend on the world origin.
[[nodiscard]] inline Frame<double> scene_placement(const PartInstance& part) {
    return {part.scene_origin, part.placement.axes};
}

[[nodiscard]] Triangle<double> world_triangle(const Mesh& mesh, size_t triangle, const Frame<double>& placement);

/// Whether the part's front, in the world, is opposite to the side that its triangles' winding gives.
[[nodiscard]] bool faces_against_winding(const PartInstance& part);

/// The bounds of a mesh's triangles, of curves or of a round shape. An unbounded plane's are empty.
[[nodiscard]] Box<double> tight_bounds(const Shape& shape, const Frame<double>& placement);

/// Conservative bounds of all the parts, which reads each instanced mesh only once. Rotation makes them loose.
[[nodiscard]] Box<double> quick_bounds(const Scene& scene, std::span<const PartInstance> parts);
/// The same, with a cache of the shapes' own bounds.
[[nodiscard]] Box<double> quick_bounds(const Scene& scene, std::span<const PartInstance> parts,
                                       ShapeCache<Box<double>>& of_shapes);

}  // namespace glimt
