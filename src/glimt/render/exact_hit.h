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
    /// The barycentrics, for the vertices in the file's order; (1, 0, 0) on other shapes.
    Barycentric<double> weights{1, 0, 0};
    Vector2<double> uv{};
    /// An index into `Scene::objects`, and the triangle's number in that object; 0 on other shapes.
    uint32_t object = 0;
    size_t primitive = 0;
    /// The error bound along the normal: how far the `float` surface may be from the one in the file.
    double error_bound = 0;
    /// The `float` ray that was traced, and the accelerator's result.
    Query<float> query{};
    Hit<float> hit{};
};

/// Intersects the primitive of `hit` again, in `double`. `rough_t` is the accelerator's t along `ray`.
[[nodiscard]] ExactHit refine_hit(const Scene& scene, const CompiledScene& compiled, const Ray<double>& ray,
                                  const Query<float>& query, const Hit<float>& hit, double rough_t);

/// The same for a triangle that `intersect_exact` has `found`, whose t, weights and side it keeps.
[[nodiscard]] ExactHit describe_hit(const Scene& scene, const CompiledScene& compiled, const Ray<double>& ray,
                                    const Query<float>& query, const Hit<float>& hit, const TriangleHit<double>& found);

/// An instance's placement in the scene's own coordinates.
[[nodiscard]] Frame<double> scene_placement(const CompiledScene& compiled, uint32_t instance);

}  // namespace glimt
