#include <glimt/accel/hit_estimates.h>
#include <glimt/geometry/distance.h>
#include <glimt/geometry/watertight.h>
#include <glimt/render/query/exact_hit.h>

namespace glimt {
namespace {

const Analytic& analytic_of(const CompiledScene& compiled, uint32_t instance) {
    return compiled.primitives.analytics[compiled.primitives.instances[instance].placement];
}

Ray<double> in_object_space(const CompiledScene& compiled, uint32_t instance, const Ray<double>& ray) {
    const Basis<double>& back = analytic_of(compiled, instance).to_local.axes;
    return {as<Point>(to_world(back, ray.origin - compiled.parts[instance].scene_origin)),
            to_world(back, ray.direction)};
}

Crossing analytic_crossing(const CompiledScene& compiled, uint32_t instance, const Ray<double>& local, double t) {
    const Analytic& shape = analytic_of(compiled, instance);
    const Point<double> p = at(local, t);
    const Vector<double> own =
        shape.is_plane ? Vector<double>{0, 0, 1} : normal_at(shape.quadric, onto_surface(shape.quadric, p));
    const Vector<double> front = compiled.parts[instance].reversed ? -own : own;
    return {.t = t,
            .normal = direction_of(to_world(shape.to_world.axes, as<Normal>(front))),
            .instance = instance,
            .front = dot(front, local.direction) < 0};
}

/// The end that is nearer to an accelerator's t; that itself if the ray truly misses.
double nearer_end(Passage<double> passage, double rough_t) {
    const double t = abs(passage.entry - rough_t) <= abs(passage.exit - rough_t) ? passage.entry : passage.exit;
    return abs(t) < infinity<double> ? t : rough_t;
}

/// A ray and a segment that it may hit, in the curves' own coordinates.
class SegmentRay {
  public:
    SegmentRay(const CompiledScene& compiled, uint32_t instance, uint32_t face, const Ray<double>& ray)
        : part_(compiled.parts[instance]),
          curves_(compiled.primitives.curves[curve_instance(compiled.primitives, instance).mesh]),
          ids_{.instance = instance, .face = face} {
        const Basis<double> back = inverse(part_.placement.axes).value_or(Basis<double>{});
        local_ = {as<Point>(to_world(back, ray.origin - part_.scene_origin)), to_world(back, ray.direction)};
    }

    [[nodiscard]] Crossing next(double after) const {
        const std::optional<double> t = intersect(local_, curves_, index(), after);
        return t ? crossing_at(*t) : Crossing{};
    }

    [[nodiscard]] Crossing near(double rough_t) const {
        return crossing_at(nearer_end(crossings(segment_of<double>(curves_, index()), local_), rough_t));
    }

  private:
    [[nodiscard]] size_t index() const { return ids_.face & ~segment_bit; }

    [[nodiscard]] Crossing crossing_at(double t) const {
        const CurveSegment<double> segment = segment_of<double>(curves_, index());
        const Vector<double> from_start = at(local_, t) - segment.start;
        const double s = sweep_at(segment, from_start);
        const Vector<double> front = (from_start - segment.axis * s) * (part_.reversed ? -1.0 : 1.0);
        return {t,
                {1 - s, s, 0},
                direction_of(to_world(part_.placement.axes, as<Normal>(front))),
                ids_.instance,
                ids_.face,
                dot(front, local_.direction) < 0};
    }

    const PartInstance& part_;
    const CurvesView& curves_;
    Crossing ids_;
    Ray<double> local_;
};

Vector2<double> uv_of(const Scene& scene, const CompiledScene& compiled, const Ray<double>& ray,
                      const Crossing& crossing) {
    if (is_segment(crossing.face)) {
        const auto& us = std::get<Curves>(scene.shapes[compiled.parts[crossing.instance].shape]).us;
        const size_t segment = crossing.face & ~segment_bit;
        return {mix<double>(us[segment], us[segment + 1], crossing.weights.w1), 0.5};
    }
    if (crossing.face == none) {
        const Analytic& shape = analytic_of(compiled, crossing.instance);
        const Point<double> p = at(in_object_space(compiled, crossing.instance, ray), crossing.t);
        return shape.is_plane ? Vector2<double>{p.x, p.y}
                              : uv_at<double>(shape.quadric, onto_surface(shape.quadric, p));
    }
    const auto& uvs = std::get<Mesh>(scene.shapes[compiled.parts[crossing.instance].shape]).uvs;
    if (uvs.empty()) return {crossing.weights.w1 + crossing.weights.w2, crossing.weights.w2};
    const auto [a, b, c] = corner_indices(compiled.primitives, crossing.instance, crossing.face);
    const auto uv = [&](uint32_t i) { return Vector2<double>{uvs[i].x, uvs[i].y}; };
    return interpolate(crossing.weights, uv(a), uv(b), uv(c));
}

}  // namespace

Triangle<double> scene_triangle(const Scene& scene, const CompiledScene& compiled, uint32_t instance, uint32_t face) {
    const PartInstance& part = compiled.parts[instance];
    const auto& positions = std::get<Mesh>(scene.shapes[part.shape]).positions;
    const auto corner = [&](uint32_t i) { return to_world(scene_placement(part), cast<double>(positions[i])); };
    const auto [a, b, c] = corner_indices(compiled.primitives, instance, face);
    return {corner(a), corner(b), corner(c)};
}

Crossing crossing_of(const CompiledScene& compiled, uint32_t instance, uint32_t face, const TriangleHit<double>& hit,
                     Vector<double> normal) {
    const double facing = compiled.primitives.instances[instance].facing;
    return {hit.t, hit.weights, as<Normal>(normal * facing), instance, face, hit.front == (facing > 0)};
}

Crossing next_crossing(const CompiledScene& compiled, uint32_t instance, uint32_t face, const Ray<double>& ray,
                       double after) {
    if (is_segment(face)) return SegmentRay(compiled, instance, face, ray).next(after);
    const Ray<double> local = in_object_space(compiled, instance, ray);
    const std::optional<double> t = intersect(local, analytic_of(compiled, instance), after);
    return t ? analytic_crossing(compiled, instance, local, *t) : Crossing{};
}

Crossing refine_hit(const Scene& scene, const CompiledScene& compiled, const Ray<double>& ray, const Hit<float>& hit,
                    double rough_t) {
    if (is_segment(hit.face)) return SegmentRay(compiled, hit.instance, hit.face, ray).near(rough_t);
    if (hit.face == none) {
        const Analytic& shape = analytic_of(compiled, hit.instance);
        const Ray<double> local = in_object_space(compiled, hit.instance, ray);
        const Quadric quadric = shape.is_plane ? Quadric{Quadric::Kind::Disk} : shape.quadric;
        return analytic_crossing(compiled, hit.instance, local, nearer_end(crossings(quadric, local), rough_t));
    }
    const Triangle<double> triangle = scene_triangle(scene, compiled, hit.instance, hit.face);
    TriangleHit<double> found = intersect_watertight(ray, triangle, -infinity<double>);
    if (!found.found) {
        // A ray that grazes past may meet the triangle's plane anywhere.
        const double rate = dot(ray.direction, area_normal(triangle));
        const double t = dot(triangle.a - ray.origin, area_normal(triangle)) / rate;
        found.t = abs(t - rough_t) <= 1e-3 * abs(rough_t) ? t : rough_t;
        const Barycentric<double> near = barycentric(triangle, closest_point(triangle, at(ray, found.t)));
        const double w1 = clamp(near.w1, 0, 1), w2 = clamp(near.w2, 0, 1 - w1);
        found.weights = {1 - w1 - w2, w1, w2};
        found.front = rate < 0;
    }
    return crossing_of(compiled, hit.instance, hit.face, found, unit_area_normal(triangle));
}

ExactHit describe_hit(const Scene& scene, const CompiledScene& compiled, const Ray<double>& ray,
                      const Crossing& crossing) {
    const auto& [t, weights, normal, instance, face, front] = crossing;
    const PartInstance& part = compiled.parts[instance];
    return {.t = t,
            .position = at(ray, t),
            // A sliver's normal may round to nothing.
            .normal = std::isnan(normal.x) ? as<Normal>(direction_of(front ? -ray.direction : ray.direction)) : normal,
            .front = front,
            .weights = weights,
            .uv = uv_of(scene, compiled, ray, crossing),
            .object = part.object,
            .primitive = face == none ? 0 : part.first_primitive + index_in_shape(compiled.primitives, instance, face),
            .instance = instance,
            .face = face};
}

double error_bound_of(const Scene& scene, const CompiledScene& compiled, const Ray<double>& ray, const ExactHit& hit) {
    const PartInstance& part = compiled.parts[hit.instance];
    Vector<double> reach = abs(hit.position - compiled.world_origin);
    if (is_triangle(hit.face)) {  // Vertices were rounded in object space, and again in world space.
        const auto [a, b, c] = scene_triangle(scene, compiled, hit.instance, hit.face);
        for (const Point<double> corner : {a, b, c})
            reach = max(reach, max(abs(corner - compiled.world_origin), abs(corner - part.scene_origin)));
    }
    return triangle_error * dot(abs(hit.normal), reach) +
           64 * roundoff<double> * max_component(abs(ray.origin) + abs(hit.position) + abs(part.placement.origin));
}

std::optional<Point<double>> locate(const Scene& scene, const ExactHit& hit) {
    if (hit.object >= scene.objects.size() || !is_present(scene.objects[hit.object])) return std::nullopt;
    const Object& object = scene.objects[hit.object];
    size_t triangle = hit.primitive;
    for (const Part& part : object.parts) {
        const Shape& shape = scene.shapes[part.shape];
        const Frame<double> placement = object.placement * own_frame(shape);
        if (const auto* curves = std::get_if<Curves>(&shape)) {
            if (!starts_segment(view_of(*curves), triangle)) return std::nullopt;
            const CurveSegment<double> segment = segment_of<double>(view_of(*curves), triangle);
            return to_world(placement, segment.start + segment.axis * hit.weights.w1);
        }
        const auto* mesh = std::get_if<Mesh>(&shape);
        if (mesh == nullptr) {
            const std::optional<Quadric> quadric = quadric_of(shape);
            return to_world(placement, quadric ? point_at(*quadric, hit.uv) : Point<double>{hit.uv.x, hit.uv.y, 0});
        }
        if (triangle < mesh->triangles.size()) {
            const auto [a, b, c] = world_triangle(*mesh, triangle, placement);
            return interpolate(hit.weights, a, b, c);
        }
        triangle -= mesh->triangles.size();
    }
    return std::nullopt;
}

}  // namespace glimt
