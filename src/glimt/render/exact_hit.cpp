#include <glimt/geometry/distance.h>
#include <glimt/render/exact_hit.h>

namespace glimt {
namespace {

double error_within(Vector<double> reach, Normal<double> normal) { return triangle_error * dot(abs(normal), reach); }

ExactHit on_triangle(const Mesh& mesh, size_t index, const PartInstance& part, const Ray<double>& ray, double rough_t) {
    const Triangle<double> triangle = world_triangle(mesh, index, part.placement);
    auto [is_inside, t, weights, front] = intersect_moller_trumbore(ray, triangle, -infinity<double>);
    if (!is_inside) {
        // The accelerator's hit stands. An exact ray that grazes past may meet the triangle's plane anywhere.
        if (!(abs(t - rough_t) <= 1e-3 * abs(rough_t))) t = rough_t;
        const Barycentric<double> near = barycentric(triangle, closest_point(triangle, at(ray, t)));
        const double w1 = clamp(near.w1, 0, 1), w2 = clamp(near.w2, 0, 1 - w1);
        weights = {1 - w1 - w2, w1, w2};
    }
    const Normal<double> normal = as<Normal>(
        direction_of(area_normal(triangle) * (faces_against_winding(part) ? -1.0 : 1.0), direction_of(-ray.direction)));

    std::array<Vector2<double>, 3> uvs{{{0, 0}, {1, 0}, {1, 1}}};
    for (size_t k = 0; k < 3 && !mesh.uvs.empty(); ++k) {
        const Vector2<float> uv = mesh.uvs[mesh.triangles[index][k]];
        uvs[k] = {uv.x, uv.y};
    }
    Vector<double> reach;  // Vertices were rounded in object space, and again in world space.
    for (const Point<double> corner : {triangle.a, triangle.b, triangle.c}) {
        reach = max(reach, max(abs(corner), abs(corner - part.placement.origin)));
    }
    return {.t = t,
            .normal = normal,
            .weights = weights,
            .uv = interpolate(weights, uvs[0], uvs[1], uvs[2]),
            .primitive = part.first_primitive + index,
            .error_bound = error_within(reach, normal)};
}

/// Intersects a quadric in object space.
ExactHit on_quadric(const Quadric& quadric, const Ray<double>& ray, double rough_t) {
    // The accelerator's hit stands, so the quadric's clipping is not tested again.
    const auto [entry, exit] = crossings(quadric, ray);
    double t = abs(entry - rough_t) <= abs(exit - rough_t) ? entry : exit;
    if (!(abs(t) < infinity<double>)) t = rough_t;
    const Point<double> p = onto_surface(quadric, at(ray, t));
    return {.t = t, .normal = as<Normal>(normal_at(quadric, p)), .uv = uv_at<double>(quadric, p)};
}

ExactHit on_plane(const Ray<double>& ray, double rough_t) {
    const double t = intersect(ray, Plane<double>{}, -infinity<double>).value_or(rough_t);
    return {.t = t, .normal = {0, 0, 1}, .uv = {at(ray, t).x, at(ray, t).y}};
}

ExactHit on_analytic(const Analytic& shape, const PartInstance& part, const Ray<double>& ray, double rough_t) {
    const Ray<double> local = to_world(shape.to_local, ray);
    ExactHit exact_hit = shape.is_plane ? on_plane(local, rough_t) : on_quadric(shape.quadric, local, rough_t);
    exact_hit.normal = direction_of(to_world(shape.to_world.axes, exact_hit.normal)) * (part.reversed ? -1.0 : 1.0);
    exact_hit.error_bound = error_within(abs(at(ray, exact_hit.t)), exact_hit.normal);
    return exact_hit;
}

}  // namespace

ExactHit refine_hit(const Scene& scene, const CompiledScene& compiled, const Ray<double>& ray,
                    const Query<float>& query, const Hit<float>& hit, double rough_t) {
    const Primitives& primitives = compiled.primitives;
    const PartInstance& part = compiled.parts[hit.instance];
    const Ray<double> recentred{as<Point>(ray.origin - compiled.world_origin), ray.direction};
    ExactHit exact_hit =
        hit.face == none
            ? on_analytic(primitives.analytics[primitives.instances[hit.instance].placement], part, recentred, rough_t)
            : on_triangle(std::get<Mesh>(scene.shapes[part.shape]),
                          hit.face - primitives.faces_of_instances[hit.instance].first, part, recentred, rough_t);
    exact_hit.position = at(ray, exact_hit.t);
    exact_hit.front = dot(exact_hit.normal, ray.direction) < 0;
    exact_hit.object = part.object;
    exact_hit.query = query;
    exact_hit.hit = hit;
    exact_hit.error_bound +=
        64 * roundoff<double> * max_component(abs(ray.origin) + abs(exact_hit.position) + abs(part.placement.origin));
    return exact_hit;
}

ExactHit describe_hit(const Scene& scene, const CompiledScene& compiled, const Ray<double>& ray,
                      const Query<float>& query, const Hit<float>& hit, const TriangleHit<double>& found) {
    ExactHit exact_hit = refine_hit(scene, compiled, ray, query, hit, found.t);
    exact_hit.t = found.t;
    exact_hit.position = at(ray, found.t);
    exact_hit.weights = found.weights;
    exact_hit.front = found.front != faces_against_winding(compiled.parts[hit.instance]);
    return exact_hit;
}

Frame<double> scene_placement(const CompiledScene& compiled, uint32_t instance) {
    const auto& [origin, axes] = compiled.parts[instance].placement;
    return {compiled.world_origin + as<Vector>(origin), axes};
}

}  // namespace glimt
