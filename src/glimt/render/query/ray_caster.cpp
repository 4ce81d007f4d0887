#include <glimt/render/query/ray_caster.h>

#include <tbb/concurrent_vector.h>

#include <algorithm>
#include <utility>

namespace glimt {
namespace {

constexpr RayRange empty_range{.ray = {{}, {0, 0, 1}}, .t_min = 0, .t_max = 0};

Point<double> recentred_start(const CompiledScene& compiled, const RayRange& range) {
    return at(Ray<double>{as<Point>(range.ray.origin - compiled.world_origin), range.ray.direction}, range.t_min);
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

HitRules RayCaster::geometry_rules() const {
    return {.fixed_opacity = true,
            .ignored_plane = scene_.has_studio_ground ? static_cast<uint32_t>(compiled_.parts.size() - 1) : none};
}

void RayCaster::search(const Rays& rays, bool cull_backfaces, ExactSearch::Wanted wanted, const auto& take) const {
    const size_t batch_size = execution_.accelerator == AcceleratorKind::Bvh ? 512 : 32;
    const auto check = [&](const RayRange& range) { return why_invalid(range); };
    for_each_batch(rays, execution_, batch_size, "ray", check, [&](size_t first, std::span<const RayRange> batch) {
        HitRules rules = std::ranges::any_of(batch, &RayRange::is_from_camera) ? camera_rules : geometry_rules();
        rules.cull_backfaces = cull_backfaces;
        rules.fixed_opacity = true;
        take(first, batch, ExactSearch(scene_, compiled_, execution_, batch, rules, wanted));
    });
}

RayCaster::ExactHits RayCaster::trace(std::span<const RayRange> rays, bool cull_backfaces) const {
    ExactHits exact_hits(rays.size());
    trace(source_of(rays), cull_backfaces, [&](size_t i, const std::optional<ExactHit>& hit) { exact_hits[i] = hit; });
    return exact_hits;
}

void RayCaster::trace(const Rays& rays, bool cull_backfaces, const Sink<std::optional<ExactHit>>& take) const {
    search(rays, cull_backfaces, ExactSearch::Wanted::Closest,
           [&](size_t first, std::span<const RayRange> batch, const ExactSearch& found) {
               static constexpr std::optional<ExactHit> miss;
               for (size_t i = 0; i < batch.size(); ++i) {
                   const std::span<const Crossing> closest = found.crossings(i);
                   closest.empty() ? take(first + i, miss)
                                   : take(first + i, describe_hit(scene_, compiled_, batch[i].ray, closest.front()));
               }
           });
}

void RayCaster::find_crossings(const Rays& rays, bool cull_backfaces, Crossings& crossings) const {
    tbb::concurrent_vector<Crossings::Batch> batches;
    search(rays, cull_backfaces, ExactSearch::Wanted::All,
           [&](size_t first, std::span<const RayRange> batch, const ExactSearch& found) {
               Crossings::Batch listed{first, batch.size(), 0, {}};
               listed.of_rays.reserve(found.crossing_count());
               for (size_t i = 0; i < batch.size(); ++i) {
                   for (const Crossing& crossing : found.crossings(i)) listed.of_rays.emplace_back(first + i, crossing);
               }
               batches.push_back(std::move(listed));
           });
    std::ranges::sort(batches, {}, &Crossings::Batch::first_ray);
    for (Crossings::Batch& batch : batches) {
        batch.first_place = std::exchange(crossings.count, crossings.count + batch.of_rays.size());
        crossings.batches.push_back(std::move(batch));
    }
}

void RayCaster::describe(const Rays& rays, const Crossings& crossings,
                         const std::function<void(size_t, size_t, const ExactHit&)>& take) const {
    in_parallel(execution_, crossings.batches.size(), [&](size_t i) {
        const Crossings::Batch& batch = crossings.batches[i];
        std::vector<RayRange> own(batch.ray_count);
        rays.read(batch.first_ray, own);
        for (size_t place = batch.first_place; const auto& [ray, crossing] : batch.of_rays)
            take(place++, ray, describe_hit(scene_, compiled_, own[ray - batch.first_ray].ray, crossing));
    });
}

std::vector<std::vector<ExactHit>> RayCaster::trace_all(std::span<const RayRange> rays, bool cull_backfaces) const {
    Crossings crossings;
    find_crossings(source_of(rays), cull_backfaces, crossings);
    std::vector<std::vector<ExactHit>> lists(rays.size());
    describe(source_of(rays), crossings,
             [&](size_t /*place*/, size_t ray, const ExactHit& hit) { lists[ray].push_back(hit); });
    return lists;
}

void RayCaster::occlude(const Rays& rays, bool cull_backfaces, const Sink<bool>& take) const {
    search(rays, cull_backfaces, ExactSearch::Wanted::Any,
           [&](size_t first, std::span<const RayRange> batch, const ExactSearch& found) {
               for (size_t i = 0; i < batch.size(); ++i) take(first + i, found.is_blocked(i));
           });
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
    trace({0, points.size(), sight}, false, [&](size_t i, const std::optional<ExactHit>& hit) {
        const bool is_hidden =
            hit && hit->t < sight(i).t_max &&
            abs(dot(hit->normal, points[i] - hit->position)) > error_bound_of(scene_, compiled_, sight(i).ray, *hit);
        const bool is_clipped = view.exact.near_clip > 0 && sightings[i].depth < view.exact.near_clip;
        sightings[i].visible = sightings[i].in_frame && !is_hidden && !is_clipped;
    });
    return sightings;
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
