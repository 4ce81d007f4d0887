#pragma once

#include <glimt/accel/analytic.h>
#include <glimt/scene/placed.h>
#include <glimt/texture/texture.h>

#include <span>
#include <vector>

namespace glimt {

template <class F>
struct Vertex {
    Point<F> position;
    /// Of unit length, or zero for none.
    Normal<F> normal;
    /// NaN for none.
    Vector2<F> uv;
};

template <class F>
struct Face {
    /// Indices into `Primitives::vertices`.
    UintOf<F> a, b, c;
    /// Of a face that is in world coordinates.
    UintOf<F> instance;
};

struct FaceRange {
    uint32_t first = 0, count = 0;
};

namespace instance_flag {
/// The camera looks past these, and past the back of a `single_sided` one.
inline constexpr uint32_t hidden_from_camera = 1, shadow_catcher = 2, invisible = 4, single_sided = 8;
/// A sphere or a cylinder.
inline constexpr uint32_t curved = 16;
/// The renderer sets these: see integrator/medium_stack.h and render/hulls.h.
inline constexpr uint32_t solid = 32, hull = 64, dome = 128;
/// In a scene with solids, a surface that rays may go through. It could hide a solid's face from them.
inline constexpr uint32_t translucent = 256;
}  // namespace instance_flag

/// What shading needs of a placed shape.
template <class F>
struct Instance {
    UintOf<F> material;
    /// -1 where the front is opposite to the side that the shape's own formulas give, else 1.
    F facing;
    /// How far rounding in its transform may move a surface.
    F slack;
    /// An index into `Primitives::copies` for a mesh, `none` if its faces are in world coordinates; into
    /// `Primitives::analytics` for other shapes.
    UintOf<F> placement;
    /// Of a mesh, as an index into `Primitives::faces`.
    UintOf<F> first_face{};
    UintOf<F> flags{};
    /// An index into `Primitives::motions`, or `none` if it stands still while the shutter is open.
    UintOf<F> motion = none;
    F unused{};
};

struct InstanceMotion {
    /// Of a copy or an analytic shape: from its own coordinates to the world's.
    Sweep sweep;
    /// A mesh that deforms has its vertices again after each step, this many places further on.
    uint32_t steps = 0, vertex_stride = 0;
};

/// One placement of a mesh that others share, or that moves. Its frames are those of the opening; its bounds always
/// hold.
struct MeshCopy {
    Frame<float> to_world, to_local;
    Box<float> bounds;
    uint32_t instance, mesh;
};

/// A scene's shapes in `float`, on two levels: most faces are in world coordinates, and large meshes that are placed
/// more than once are kept in their own.
struct Primitives {
    /// No coordinate is larger: beyond it, products overflow.
    static constexpr double coordinate_limit = 1e15;

    std::vector<Vertex<float>> vertices;
    std::vector<Face<float>> faces;
    /// The faces in world coordinates come first.
    FaceRange world_faces;
    /// Those that deform follow. They are in world coordinates too, and accelerators treat each as a shape of its own.
    FaceRange loose_faces;
    std::vector<FaceRange> shared_meshes;
    std::vector<MeshCopy> copies;
    /// Bounded shapes come first, then the planes.
    std::vector<Analytic> analytics;
    uint32_t bounded_count = 0;

    /// These have an entry for each `Placed`.
    std::vector<Instance<float>> instances;
    std::vector<FaceRange> faces_of_instances;
    std::vector<InstanceMotion> motions;

    /// Of each material; empty if all are opaque.
    std::vector<PaintRecord<float>> opacities;
    const Textures* textures = nullptr;

    /// Of all but the planes.
    Box<float> bounds;
    /// A face in world coordinates is vast if its `tilt_slack` is above this: rays that left it by so much would skip
    /// the scene's small things. Infinite if there is no such face.
    float tolerable_slack = infinity<float>;
    /// No coordinate of a ray's origin should be larger: in a shrunken copy's coordinates it would overflow.
    double start_limit = 1e18;
};

[[nodiscard]] Primitives compile_primitives(const Scene& scene, std::span<const Placed> parts,
                                            const Textures& textures);

/// Gives the instances the flags that follow from their roles, materials and shapes, and no others.
void set_flags(Primitives& primitives, const Scene& scene, std::span<const Placed> parts);

/// The shapes that accelerators leave to `try_shape`: the bounded analytic ones, and then the loose faces.
[[nodiscard]] inline uint32_t shape_count(const Primitives& primitives) {
    return primitives.bounded_count + primitives.loose_faces.count;
}

/// Of one of those, all the while that the shutter is open.
[[nodiscard]] Box<float> bounds_of_shape(const Primitives& primitives, uint32_t shape);

/// How far, as a share of the coordinates involved, rounding can put a computed point from a triangle as any of the
/// accelerators sees it.
inline constexpr float triangle_slack = 16 * roundoff<float>;

inline namespace GLIMT_ISA {

/// The part of a triangle's slack that is due to its size, not its place. It is zero for one that lies along two axes.
template <Real F>
F tilt_slack(const Triangle<F>& triangle, Vector<F> unit_normal) {
    const auto& [a, b, c] = triangle;
    return triangle_slack * dot(abs(unit_normal), max(a, max(b, c)) - min(a, min(b, c)));
}

inline Triangle<float> triangle_of(const Primitives& primitives, uint32_t face) {
    const Face<float>& corners = primitives.faces[face];
    const Vertex<float>* vertices = primitives.vertices.data();
    return {vertices[corners.a].position, vertices[corners.b].position, vertices[corners.c].position};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
