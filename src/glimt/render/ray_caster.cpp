#include <glimt/base/error.h>
#include <glimt/render/arena.h>
#include <glimt/render/exact_search.h>
#include <glimt/render/ray_caster.h>

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>

namespace glimt {
namespace {

constexpr size_t batch_size = 256;
constexpr RayRange empty_range{.ray = {{}, {0, 0, 1}}, .t_min = 0, .t_max = 0};

bool is_empty(const RayRange& range) { return !(range.t_min < range.t_max); }

Point<double> recentred_start(const CompiledScene& compiled, const RayRange& range) {
    return at(Ray<double>{as<Point>(range.ray.origin - compiled.world_origin), range.ray.direction}, range.t_min);
}

/// The power of two that brings a direction to about unit length, which changes none of its digits.
double scale_for(const RayRange& range) {
    return std::ldexp(1.0, -std::ilogb(max_component(abs(range.ray.direction))));
}

Query<float> query_for(const CompiledScene& compiled, const RayRange& range) {
    if (is_empty(range)) return {cast<float>(empty_range.ray), 0, 0};
    const double scale = scale_for(range);
    return {cast<float>(Ray<double>{recentred_start(compiled, range), range.ray.direction * scale}),
            static_cast<float>((range.t_max - range.t_min) / scale), 0};
}

std::optional<ExactHit> exact_hit_of(const Scene& scene, const CompiledScene& compiled, const RayRange& range,
                                     const Query<float>& query, const Hit<float>& hit) {
    if (hit.instance == none || is_empty(range)) return std::nullopt;
    return refine_hit(scene, compiled, range.ray, query, hit, range.t_min + hit.t * scale_for(range));
}

/// The part of a camera's ray, of unit direction, that lies beyond a depth.
RayRange from_depth(double depth, const View<double>& view, const Ray<double>& ray, double t_max = infinity<double>) {
    return {ray, depth > 0 ? depth / dot(ray.direction, view.start.axes.z) : 0, t_max, true};
}

/// The segment from where the camera's rays start up to `p`.
RayRange line_of_sight(const CompiledView& view, Point<double> p, double depth) {
    const auto& [eye, axes] = view.exact.start;
    if (view.exact.is_orthographic) return from_depth(view.advance, view.exact, {p - axes.z * depth, axes.z}, depth);
    return from_depth(view.advance, view.exact, {eye, direction_of(p - eye, axes.z)}, length(p - eye));
}

/// Whether a hit repeats one at `t_min`, on a triangle that shares an edge or a vertex with it. A ring of rays, one
/// rounding error to each side, finds those triangles.
bool repeats_hit(const Scene& scene, const CompiledScene& compiled, const Ray<double>& ray, double t_min,
                 const ExactHit& exact_hit) {
    const double blur =
        4 * triangle_error * max_component(abs(exact_hit.position - compiled.world_origin)) + 4 * exact_hit.error_bound;
    if (exact_hit.hit.face == none || (exact_hit.t - t_min) * abs(dot(exact_hit.normal, ray.direction)) > blur)
        return false;
    const Basis<double> axes = basis_around(direction_of(ray.direction));
    const double reach = 8 * blur + (exact_hit.t - t_min) * length(ray.direction);
    std::vector<Query<float>> around;
    for (int i = 0; i < 16; ++i) {
        const auto [sin, cos] = sin_cos_turns((i + 0.3) / 16);
        const Point<double> start = as<Point>(exact_hit.position - compiled.world_origin) +
                                    to_world(axes, Vector<double>{cos * blur, sin * blur, -reach});
        around.push_back({cast<float>(Ray<double>{start, axes.z}), static_cast<float>(2 * reach), 0});
    }
    const auto corners_of = [&](const Hit<float>& hit) {
        const PartInstance& part = compiled.parts[hit.instance];
        const size_t index = hit.face - compiled.primitives.faces_of_instances[hit.instance].first;
        const auto [a, b, c] = world_triangle(std::get<Mesh>(scene.shapes[part.shape]), index, part.placement);
        return std::array{a, b, c};
    };
    const std::array own = corners_of(exact_hit.hit);
    return std::ranges::any_of(
        compiled.accelerator->intersect_all(around, {.fixed_opacity = true}), [&](const ListedHit& other) {
            if (other.hit.face == none || compiled.parts[other.hit.instance].object != exact_hit.object) return false;
            const ExactHit earlier = refine_hit(scene, compiled, ray, exact_hit.query, other.hit, t_min);
            return earlier.front == exact_hit.front && earlier.t <= t_min &&
                   std::ranges::find_first_of(own, corners_of(other.hit)) != own.end();
        });
}

}  // namespace

std::optional<std::string> RayCaster::why_invalid(const RayRange& range) const {
    constexpr double length_limit = 1e100;
    const auto& [origin, direction] = range.ray;
    if (!is_finite(origin)) return "the origin is not finite";
    if (!is_finite(direction)) return "the direction is not finite";
    if (!std::isfinite(range.t_min)) return "tmin is not finite";
    if (std::isnan(range.t_max)) return "tmax is not a number";
    const double size = max_component(abs(direction));
    if (size == 0) return "the direction is zero";
    if (size < 1 / length_limit || size > length_limit) {
        return fmt::format("the direction's length is beyond the limits of {} and {}", 1 / length_limit, length_limit);
    }
    if (!is_empty(range) &&
        !(max_component(abs(recentred_start(compiled_, range))) <= compiled_.primitives.start_limit)) {
        return fmt::format("the ray starts further from the scene than the limit of {:.3g}",
                           compiled_.primitives.start_limit);
    }
    return std::nullopt;
}

RayCaster::ExactHits RayCaster::trace(std::span<const RayRange> rays, bool cull_backfaces) const {
    ExactHits exact_hits(rays.size());
    trace(
        0, rays.size(), [&](size_t i) { return rays[i]; }, cull_backfaces,
        [&](size_t i, const std::optional<ExactHit>& exact_hit) { exact_hits[i] = exact_hit; });
    return exact_hits;
}

void RayCaster::trace(size_t first, size_t end, const RaySource& ray, bool cull_backfaces, const HitSink& take) const {
    const uint32_t ground = scene_.has_studio_ground ? static_cast<uint32_t>(compiled_.parts.size() - 1) : none;
    std::atomic<bool> has_invalid = false;
    const auto trace_batch = [&](size_t start) {
        std::optional<FlushDenormals> flush;
        if (execution_.accelerator != AcceleratorKind::Exact) flush.emplace();
        const size_t count = min(batch_size, end - start);
        std::array<RayRange, batch_size> batch{};
        std::array<Query<float>, batch_size> queries{};
        for (size_t i = 0; i < count; ++i) {
            batch[i] = ray(start + i);
            if (why_invalid(batch[i])) has_invalid = true;
            if (has_invalid) return;
            queries[i] = query_for(compiled_, batch[i]);
        }
        HitRules rules =
            std::ranges::any_of(batch, &RayRange::is_from_camera) ? camera_rules : HitRules{.ignored_plane = ground};
        rules.cull_backfaces = cull_backfaces;
        rules.fixed_opacity = true;
        answer(start, {batch.data(), count}, {queries.data(), count}, rules, take);
    };
    if (end - first <= batch_size) {
        trace_batch(first);
    } else {
        arena_for(execution_).execute([&] { tbb::parallel_for(first, end, batch_size, trace_batch); });
    }
    const FlushDenormals as_in_the_batches;
    for (size_t i = first; has_invalid && i < end; ++i) {
        if (const auto cause = why_invalid(ray(i))) throw Error({}, fmt::format("ray {}: {}", i, *cause));
    }
}

void RayCaster::answer(size_t first, std::span<const RayRange> rays, std::span<const Query<float>> queries,
                       HitRules rules, const HitSink& take) const {
    if (execution_.accelerator == AcceleratorKind::Exact) {
        for (size_t i = 0; i < rays.size(); ++i)
            take(first + i,
                 is_empty(rays[i]) ? std::nullopt : search_exactly(scene_, compiled_, rays[i], queries[i], rules));
        return;
    }
    std::array<Hit<float>, batch_size> hits{};
    compiled_.accelerator->intersect(queries, rules, hits.data());
    for (size_t i = 0; i < rays.size(); ++i)
        take(first + i, past_start(rays[i], rules, exact_hit_of(scene_, compiled_, rays[i], queries[i], hits[i])));
}

RayCaster::ExactHits RayCaster::pick(std::span<const Vector2<double>> points, bool cull_backfaces) const {
    std::vector<RayRange> rays(points.size());
    std::ranges::transform(points, rays.begin(), [&](Vector2<double> point) { return ray_through(point); });
    return trace(rays, cull_backfaces);
}

RayRange RayCaster::ray_through(Vector2<double> point) const {
    // A camera that fills the image has rays beyond its edges too.
    const auto has_viewport = [](const Camera& camera) { return camera.viewport.has_value(); };
    const CompiledView* view = view_at(point);
    if (view == nullptr && std::ranges::any_of(scene_.cameras, has_viewport)) return empty_range;
    if (!std::isfinite(point.x) || !std::isfinite(point.y)) return empty_range;
    const View<double>& exact = (view != nullptr ? *view : compiled_.views.back()).exact;
    const std::optional<Ray<double>> ray = central_ray(exact, point);
    if (!ray) return empty_range;
    return from_depth(view != nullptr ? view->advance : exact.near_clip, exact, *ray);
}

std::vector<Sighting> RayCaster::project(std::span<const Point<double>> points) const {
    const CompiledView& view = compiled_.views.front();
    std::vector<Sighting> sightings(points.size());
    std::ranges::transform(points, sightings.begin(), [&](Point<double> point) {
        Sighting seen{.pixel = is_finite(point) ? to_image(view.exact, point) : std::nullopt,
                      .depth = to_local(view.exact.start, point).z};
        seen.in_frame = seen.pixel && view_at(*seen.pixel) == &view;
        return seen;
    });
    const auto sight = [&](size_t i) {
        return sightings[i].in_frame ? line_of_sight(view, points[i], sightings[i].depth) : empty_range;
    };
    trace(0, points.size(), sight, false, [&](size_t i, const std::optional<ExactHit>& hit) {
        const bool is_hidden =
            hit && hit->t < sight(i).t_max && abs(dot(hit->normal, points[i] - hit->position)) > hit->error_bound;
        const bool is_clipped = view.exact.near_clip > 0 && sightings[i].depth < view.exact.near_clip;
        sightings[i].visible = sightings[i].in_frame && !is_hidden && !is_clipped;
    });
    return sightings;
}

std::optional<ExactHit> RayCaster::past_start(RayRange range, HitRules rules, std::optional<ExactHit> exact_hit) const {
    constexpr int most_tries = 16;
    const double t_min = range.t_min;
    const auto is_behind = [&](const ExactHit& found) {
        return found.t <= t_min || (!range.is_from_camera && repeats_hit(scene_, compiled_, range.ray, t_min, found));
    };
    for (int tries = 0; t_min != 0 && tries < most_tries && exact_hit && is_behind(*exact_hit); ++tries) {
        range.t_min += std::ldexp(exact_hit->error_bound, tries - 2) / length(range.ray.direction);
        if (why_invalid(range)) return std::nullopt;
        const Query<float> query = query_for(compiled_, range);
        Hit<float> hit{};
        compiled_.accelerator->intersect({&query, 1}, rules, &hit);
        exact_hit = exact_hit_of(scene_, compiled_, range, query, hit);
    }
    if (exact_hit) exact_hit->t = max(exact_hit->t, t_min);
    return exact_hit;
}

const CompiledView* RayCaster::view_at(Vector2<double> point) const {
    if (!covers(whole_of(scene_.image), point)) return nullptr;
    const CompiledView* top = nullptr;
    for (const CompiledView& view : compiled_.views) {
        if (covers(view.exact.viewport, point)) top = &view;
    }
    return top;
}

}  // namespace glimt
