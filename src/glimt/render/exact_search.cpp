#include <glimt/accel/candidates.h>
#include <glimt/geometry/exact.h>
#include <glimt/render/exact_search.h>

namespace glimt {

std::optional<ExactHit> search_exactly(const Scene& scene, const CompiledScene& compiled, const RayRange& range,
                                       const Query<float>& query, HitRules rules) {
    const Primitives& primitives = compiled.primitives;
    const auto& [ray, t_min, t_max, is_from_camera] = range;
    const bool culls_backfaces = std::exchange(rules.cull_backfaces, false);  // By the exact side, not a rounded one.
    const double query_scale = length(ray.direction) / length(cast<double>(query.ray.direction));
    std::optional<ExactHit> nearest;
    const auto hit_at = [&](double t, uint32_t instance, uint32_t face) {
        return Hit<float>{static_cast<float>((t - range.t_min) * query_scale), instance, face, 0};
    };
    const auto consider = [&](const ExactHit& found) {
        const bool counts = (found.front || !culls_backfaces) && accepts_hit(primitives, query, found.hit, rules);
        if (counts && !(nearest && nearest->t <= found.t)) nearest = found;
    };

    for (uint32_t instance = 0; instance < compiled.parts.size(); ++instance) {
        const auto* mesh = std::get_if<Mesh>(&scene.shapes[compiled.parts[instance].shape]);
        const Frame<double> placement = scene_placement(compiled, instance);
        const auto [first, count] = primitives.faces_of_instances[instance];
        for (uint32_t i = 0; mesh != nullptr && i < count; ++i) {
            const TriangleHit<double> hit = intersect_exact(ray, world_triangle(*mesh, i, placement), t_min, t_max);
            if (hit.found) consider(describe_hit(scene, compiled, ray, query, hit_at(hit.t, instance, first + i), hit));
        }
    }
    const Ray<double> recentred{as<Point>(ray.origin - compiled.world_origin), ray.direction};
    for (const Analytic& shape : primitives.analytics) {
        if (shape.instance == rules.ignored_plane) continue;
        const Ray<double> local = to_world(shape.to_local, recentred);
        for (auto t = intersect(local, shape, t_min); t && *t <= t_max; t = intersect(local, shape, *t))
            consider(refine_hit(scene, compiled, ray, query, hit_at(*t, shape.instance, none), *t));
    }
    return nearest;
}

}  // namespace glimt
