#include <glimt/render/arena.h>
#include <glimt/render/query/winding_numbers.h>

#include <algorithm>
#include <numeric>

namespace glimt {

WindingNumbers::WindingNumbers(const Scene& scene, const CompiledScene& compiled, const Execution& execution,
                               HitRules rules)
    : scene_(scene), compiled_(compiled), execution_(execution), rules_(rules) {
    rules_.ignores_opacity = true;
    for (uint32_t instance = 0; instance < compiled.parts.size(); ++instance) {
        const PartInstance& part = compiled.parts[instance];
        const Shape& shape = scene.shapes[part.shape];
        const BoundaryTree& boundary = compiled.boundaries.of(
            part.shape, [&] { return arena_for(execution).execute([&] { return boundary_of(shape); }); });
        if (!boundary.edges.empty()) open_parts_.push_back({&part, &boundary});
        if (std::holds_alternative<UnboundedPlane>(shape) && instance != rules.ignored_plane) planes_.push_back(&part);
    }
}

std::vector<bool> WindingNumbers::contains(std::span<const Point<double>> points) const {
    // They lie in no plane that a model is likely to have. A ray that passes too near a boundary tries the next.
    constexpr std::array<Vector<double>, 3> directions{
        {{0.8187, 0.4123, 0.3997}, {-0.3709, 0.8533, -0.3665}, {0.2931, -0.4517, -0.8427}}};
    std::vector<bool> are_inside(points.size());
    std::vector<size_t> unsure(points.size());
    std::iota(unsure.begin(), unsure.end(), 0);
    Terms terms;
    for (const Vector<double> direction : directions) {
        std::vector<RayRange> rays(unsure.size());
        std::ranges::transform(unsure, rays.begin(),
                               [&](size_t i) { return RayRange{{points[i], normalize(direction)}}; });
        const ExactSearch search(scene_, compiled_, execution_, rays, rules_, ExactSearch::Wanted::All);
        for (size_t ray = 0; const size_t i : std::exchange(unsure, {})) {
            const Verdict verdict = judge(rays[ray].ray, search.crossings(ray), terms);
            are_inside[i] = verdict.is_inside;
            if (verdict.is_unsure) unsure.push_back(i);
            ++ray;
        }
        if (unsure.empty()) break;
    }
    return are_inside;
}

WindingNumbers::Verdict WindingNumbers::judge(const Ray<double>& ray, std::span<const Crossing> crossings,
                                              Terms& terms) const {
    for (const PartInstance* plane : planes_) {
        const double height =
            dot(to_world(plane->placement.axes, Normal<double>{0, 0, 1}), ray.origin - plane->scene_origin);
        if (plane->reversed ? height > 0 : height < 0) return {true, false};
    }
    terms.clear();
    for (const Crossing& crossing : crossings) {
        const PartInstance& part = compiled_.parts[crossing.instance];
        if (!std::holds_alternative<UnboundedPlane>(scene_.shapes[part.shape]))
            terms.emplace_back(part.object, crossing.front ? -1 : 1);
    }
    Verdict verdict{};
    for (const auto& [part, boundary] : open_parts_) {
        const BoundaryTerm term =
            boundary_term(*boundary, {as<Point>(part->scene_origin - ray.origin), part->placement.axes}, ray.direction);
        terms.emplace_back(part->object, faces_against_winding(*part) ? -term.value : term.value);
        verdict.is_unsure |= term.is_unsure;
    }
    std::ranges::sort(terms);
    // Beside a flat sheet the number is nearly a half, and the expansions may add a hundredth.
    constexpr double threshold = 0.51;
    double of_all = 0, of_object = 0;
    for (size_t i = 0; i < terms.size(); ++i) {
        of_all += terms[i].second;
        of_object += terms[i].second;
        if (i + 1 == terms.size() || terms[i + 1].first != terms[i].first)
            verdict.is_inside |= abs(std::exchange(of_object, 0)) > threshold;
    }
    verdict.is_inside |= of_all > threshold;
    return verdict;
}

}  // namespace glimt
