#include <glimt/accel/candidates.h>
#include <glimt/accel/hit_estimates.h>
#include <glimt/geometry/watertight.h>
#include <glimt/render/query/exact_search.h>
#include <glimt/render/query/shared_edges.h>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace glimt {
namespace {

auto rank_of(const Crossing& crossing) {
    return std::tuple(crossing.t, crossing.face == none, crossing.instance, crossing.face);
}

double reach_of(const Box<float>& bounds) {
    return is_empty(bounds) ? 0 : max_component(max(abs(bounds.min), abs(bounds.max)));
}

/// The power of two that is at or just below a positive, normal number.
double power_below(double x) { return std::bit_cast<double>(std::bit_cast<uint64_t>(x) & uint64_t{0x7ff} << 52); }

}  // namespace

float recentring_error(const CompiledScene& compiled, double reach) {
    const Primitives& primitives = compiled.primitives;
    const double size =
        reach + max_component(abs(compiled.world_origin)) + reach_of(primitives.bounds) + primitives.placement_reach;
    return static_cast<float>(min(0x1p-46 * size, 1e18)) + std::numeric_limits<float>::min();
}

ExactSearch::ExactSearch(const Scene& scene, const CompiledScene& compiled, const Execution& execution,
                         std::span<const RayRange> rays, HitRules rules, Wanted wanted)
    : scene_(scene), compiled_(compiled), rays_(rays), isa_(execution.isa), rules_(rules), wanted_(wanted) {
    if (wanted == Wanted::Closest) found_.resize(rays.size());
    const AcceleratorKind accelerator = execution.accelerator;
    const bool is_from_camera = std::ranges::any_of(rays, &RayRange::is_from_camera);
    const bool is_embree = accelerator == AcceleratorKind::Embree || accelerator == AcceleratorKind::FastEmbree;
    const bool is_exact = accelerator == AcceleratorKind::Exact || !(is_embree || is_from_camera);
    round_rays(is_exact);
    if (is_exact) {
        search_exactly(accelerator == AcceleratorKind::Exact ? nullptr : compiled.accelerator->conservative_search());
    } else {
        search_in_float(is_from_camera && wanted == Wanted::Closest);
    }
    if (wanted == Wanted::All) sort_all();
}

void ExactSearch::round_rays(bool may_advance) {
    const double reach = reach_of(compiled_.primitives.bounds);
    const float scene_error = recentring_error(compiled_, 0);
    rounded_.assign(rays_.size(), {{{}, {0, 0, 1}}, -1, 0});
    parameters_.resize(rays_.size());
    for (size_t i = 0; i < rays_.size(); ++i) {
        if (is_empty(rays_[i])) continue;
        const Ray<double> ray{as<Point>(rays_[i].ray.origin - compiled_.world_origin), rays_[i].ray.direction};
        const double size = max_component(abs(ray.direction));
        // Rounding errors grow with the origin, so a distant one moves up to the scene.
        double start = rays_[i].t_min;
        if (may_advance && max_component(abs(at(ray, start))) > 16 * reach) {
            const double nearest = -dot(as<Vector>(ray.origin), ray.direction) / length_squared(ray.direction);
            start = max(start, nearest - (2 * reach + scene_error) / size - 0x1p-44 * abs(nearest));
        }
        parameters_[i] = {start, power_below(size)};
        const double error = 0x1p-46 * (max_component(abs(ray.origin)) + abs(start) * size);
        rounded_[i] = {cast<float>(Ray<double>{at(ray, start), ray.direction * (1 / parameters_[i].t_scale)}),
                       rounded_limit(i, rays_[i].t_max), scene_error + static_cast<float>(min(error, 1e18))};
    }
}

float ExactSearch::rounded_limit(size_t ray, double t) const {
    const auto [start, t_scale] = parameters_[ray];
    return static_cast<float>(clamp((t - start) * t_scale * (1 + 4 * roundoff<float>), -1.0, 1e38));
}

Hit<float> ExactSearch::rounded_hit(size_t ray, const Crossing& crossing) const {
    const auto [start, t_scale] = parameters_[ray];
    return {static_cast<float>((crossing.t - start) * t_scale), crossing.instance, crossing.face, 0};
}

void ExactSearch::search_exactly(const ConservativeSearch* search) {
    const Primitives& primitives = compiled_.primitives;
    const auto test_on_every_ray = [&](uint32_t instance, uint32_t face) {
        const Triangle<double> triangle =
            is_triangle(face) ? scene_triangle(scene_, compiled_, instance, face) : Triangle<double>{};
        for (uint32_t i = 0; i < rays_.size(); ++i) {
            const RayRange& range = rays_[i];
            if (is_empty(range)) continue;
            if (!is_triangle(face)) {
                test_round(i, instance, face);
            } else if (const auto hit = intersect_watertight(range.ray, triangle, range.t_min, range.t_max);
                       hit.found) {
                consider(i, crossing_of(compiled_, instance, face, hit, unit_area_normal(triangle)));
            }
        }
    };
    for (const Analytic& plane : std::span(primitives.analytics).subspan(primitives.bounded_count)) {
        if (plane.instance != rules_.ignored_plane) test_on_every_ray(plane.instance, none);
    }
    pending_.reserve(2 * rays_.size());
    search != nullptr ? search->find_candidates(rounded_, *this) : for_each_bounded(primitives, test_on_every_ray);
    test_pending();
}

void ExactSearch::test(std::span<const Candidate> candidates) {
    constexpr size_t most_pending = 1 << 14;
    const Primitives& primitives = compiled_.primitives;
    const bool may_reject = needs_filter(primitives, rules_);
    for (const Candidate& candidate : candidates) {
        float& t_max = rounded_[candidate.ray].t_max;
        if (!is_triangle(candidate.face)) {
            test_round(candidate.ray, candidate.instance, candidate.face);
        } else if (!may_reject && wanted_ == Wanted::Any && candidate.most_t * (1 + 16 * roundoff<float>) < t_max) {
            t_max = blocked;
        } else {
            if (!may_reject && wanted_ == Wanted::Closest) t_max = min(t_max, candidate.most_t);
            __builtin_prefetch(&primitives.faces[candidate.face]);
            pending_.push_back(candidate);
        }
    }
    if ((may_reject && wanted_ != Wanted::All) || pending_.size() > most_pending) test_pending();
}

void ExactSearch::test_round(uint32_t ray, uint32_t instance, uint32_t face) {
    const RayRange& range = rays_[ray];
    for (Crossing next = next_crossing(compiled_, instance, face, range.ray, range.t_min);
         next.instance != none && next.t <= range.t_max;
         next = next_crossing(compiled_, instance, face, range.ray, next.t))
        consider(ray, next);
}

void ExactSearch::test_pending() {
    const Primitives& primitives = compiled_.primitives;
    std::erase_if(pending_, [&](const Candidate& candidate) {
        const float t_max = rounded_[candidate.ray].t_max;
        return t_max < 0 || candidate.least_t > t_max;
    });
    const auto chunk_at = [&](size_t first) {
        return std::span(pending_)
            .subspan(min(first, pending_.size()))
            .first(min(HitEstimates::capacity, pending_.size() - min(first, pending_.size())));
    };
    const auto prefetch = [&](std::span<Candidate> chunk) {
        for (Candidate& candidate : chunk) {
            if (candidate.instance == none) candidate.instance = primitives.faces[candidate.face].instance;
            const auto& positions = std::get<Mesh>(scene_.shapes[compiled_.parts[candidate.instance].shape]).positions;
            for (const uint32_t i : corner_indices(primitives, candidate.instance, candidate.face))
                __builtin_prefetch(&positions[i]);
        }
    };
    prefetch(chunk_at(0));
    for (size_t first = 0; first < pending_.size(); first += HitEstimates::capacity) {
        prefetch(chunk_at(first + HitEstimates::capacity));
        test_triangles(chunk_at(first));
    }
    pending_.clear();
}

void ExactSearch::test_triangles(std::span<Candidate> candidates) {
    HitEstimates estimates;
    std::array<Triangle<double>, HitEstimates::capacity> triangles;
    for (size_t i = 0; i < candidates.size(); ++i) {
        triangles[i] = scene_triangle(scene_, compiled_, candidates[i].instance, candidates[i].face);
        estimates.set(i, rays_[candidates[i].ray].ray, triangles[i]);
    }
    estimates.compute(candidates.size(), isa_);
    for (size_t i = 0; i < candidates.size(); ++i) {
        const Candidate& candidate = candidates[i];
        const RayRange& range = rays_[candidate.ray];
        const TriangleHit<double> hit =
            detail::decide_hit(estimates.hit(i), range.ray, triangles[i], range.t_min, range.t_max);
        if (hit.found)
            consider(candidate.ray,
                     crossing_of(compiled_, candidate.instance, candidate.face, hit, estimates.normal(i)));
    }
}

void ExactSearch::search_in_float(bool closest_only) {
    const FlushDenormals as_in_a_render;
    std::vector<Query<float>> queries(rays_.size());
    std::ranges::transform(rounded_, queries.begin(), [](const RoundedRay<float>& rounded) {
        return Query<float>{rounded.ray, max(rounded.t_max, 0.0f), 0};
    });
    const auto refined = [&](size_t ray, const Hit<float>& hit) {
        const auto [start, t_scale] = parameters_[ray];
        return refine_hit(scene_, compiled_, rays_[ray].ray, hit, start + hit.t / t_scale);
    };
    if (closest_only) {
        std::vector<Hit<float>> hits(queries.size());
        compiled_.accelerator->intersect(queries, rules_, hits.data());
        for (size_t i = 0; i < hits.size(); ++i) {
            if (hits[i].instance == none || is_empty(rays_[i])) continue;
            found_[i] = refined(i, hits[i]);
            found_[i].t = max(found_[i].t, rays_[i].t_min);
        }
        return;
    }
    for (const ListedHit& listed : compiled_.accelerator->intersect_all(queries, rules_)) {
        const Crossing crossing = refined(listed.ray, listed.hit);
        const RayRange& range = rays_[listed.ray];
        if (range.is_from_camera || (crossing.t > range.t_min && crossing.t <= range.t_max)) keep(listed.ray, crossing);
    }
}

void ExactSearch::consider(uint32_t ray, const Crossing& crossing) {
    const Primitives& primitives = compiled_.primitives;
    const uint32_t flags = primitives.instances[crossing.instance].flags;
    if ((flags & rules_.ignored_flags) != 0 || (!crossing.front && culls_back(rules_, flags))) return;
    if (!primitives.opacities.empty() &&
        !passes_alpha_test(primitives, {rounded_[ray].ray, 0, 0}, rounded_hit(ray, crossing), rules_))
        return;
    keep(ray, crossing);
}

void ExactSearch::keep(uint32_t ray, const Crossing& crossing) {
    if (wanted_ == Wanted::All) {
        unsorted_.emplace_back(ray, crossing);
    } else if (wanted_ == Wanted::Any) {
        rounded_[ray].t_max = blocked;
    } else if (rank_of(crossing) < rank_of(found_[ray])) {
        found_[ray] = crossing;
        rounded_[ray].t_max = min(rounded_[ray].t_max, rounded_limit(ray, crossing.t));
    }
}

void ExactSearch::sort_all() {
    std::vector<size_t> ends(rays_.size() + 1);  // A counting sort by ray.
    for (const auto& [ray, crossing] : unsorted_) ++ends[ray + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<Crossing> by_ray(unsorted_.size());
    for (const auto& [ray, crossing] : unsorted_) by_ray[ends[ray]++] = crossing;

    found_.reserve(by_ray.size());
    starts_.assign(1, 0);
    for (size_t ray = 0, begin = 0; ray < rays_.size(); begin = ends[ray++]) {
        const std::span own = std::span(by_ray).subspan(begin, ends[ray] - begin);
        std::ranges::sort(own, {}, rank_of);
        const size_t repeats = std::ranges::unique(own, {}, rank_of).size();
        add_each_crossing_once(found_, scene_, compiled_, rays_[ray].ray, own.first(own.size() - repeats));
        starts_.push_back(found_.size());
    }
}

std::span<const Crossing> ExactSearch::crossings(size_t ray) const {
    if (wanted_ == Wanted::All) return std::span(found_).subspan(starts_[ray], starts_[ray + 1] - starts_[ray]);
    return {&found_[ray], found_[ray].instance != none ? 1U : 0U};
}

}  // namespace glimt
