#pragma once

#include <glimt/render/compiled_scene.h>

namespace glimt {

/// The result of a ray query, in `double` and in the scene's own axes and units.
struct ExactHit {
    /// The ray parameter, in lengths of the ray's direction.
    double t = 0;
    Point<double> position{};
    /// The geometric normal, on the front side.
    Normal<double> normal{};
    /// Whether the ray hits the front side.
    bool front = false;
    /// The barycentrics, for the vertices in the file's order; those of its two ends on a curve's segment; (1, 0, 0) on
    /// other shapes.
    Barycentric<double> weights{1, 0, 0};
    Vector2<double> uv{};
    /// An index into `Scene::objects`, and the number of the triangle or segment in that object; 0 on other shapes.
    uint32_t object = 0;
    size_t primitive = 0;
    /// As in `Hit`.
    uint32_t instance = none, face = none;
};

/// The fields of an `ExactHit` that a search finds.
struct Crossing {
    /// Infinite for a miss.
    double t = infinity<double>;
    Barycentric<double> weights{1, 0, 0};
    Normal<double> normal{};
    uint32_t instance = none, face = none;
    bool front = false;
};

// All of these work in the scene's own coordinates, so the world origin plays no part.

/// The index of a hit's triangle or segment in its shape.
[[nodiscard]] inline uint32_t index_in_shape(const Primitives& primitives, uint32_t instance, uint32_t face) {
    return (face & ~segment_bit) - primitives.faces_of_instances[instance].first;
}

/// The indices of a face's corners in its instance's `Mesh`.
[[nodiscard]] inline std::array<uint32_t, 3> corner_indices(const Primitives& primitives, uint32_t instance,
                                                            uint32_t face) {
    const Face<float>& corners = primitives.faces[face];
    const uint32_t first = primitives.first_vertices[instance];
    return {corners.a - first, corners.b - first, corners.c - first};
}

[[nodiscard]] Triangle<double> scene_triangle(const Scene& scene, const CompiledScene& compiled, uint32_t instance,
                                              uint32_t face);

/// A hit of `intersect_watertight` on that face, whose `unit_area_normal` is given.
[[nodiscard]] Crossing crossing_of(const CompiledScene& compiled, uint32_t instance, uint32_t face,
                                   const TriangleHit<double>& hit, Vector<double> normal);

/// The first crossing of a round shape, a plane or a curve's segment beyond `after`, in `double`.
[[nodiscard]] Crossing next_crossing(const CompiledScene& compiled, uint32_t instance, uint32_t face,
                                     const Ray<double>& ray, double after);

/// Intersects the primitive of an accelerator's hit again. The hit stands, even if the ray truly passes it by.
/// `rough_t` is the accelerator's t along `ray`.
[[nodiscard]] Crossing refine_hit(const Scene& scene, const CompiledScene& compiled, const Ray<double>& ray,
                                  const Hit<float>& hit, double rough_t);

[[nodiscard]] ExactHit describe_hit(const Scene& scene, const CompiledScene& compiled, const Ray<double>& ray,
                                    const Crossing& crossing);

/// The error bound along the normal: how far the `float` surface may be from the one in the file.
[[nodiscard]] double error_bound_of(const Scene& scene, const CompiledScene& compiled, const Ray<double>& ray,
                                    const ExactHit& hit);

/// The point with the object, primitive, weights and uv of a hit in another state of the scene. Empty if there is none.
/// For a curve it is the point of the axis.
[[nodiscard]] std::optional<Point<double>> locate(const Scene& scene, const ExactHit& hit);

}  // namespace glimt
