#include <glimt/accel/surface.h>
#include <glimt/inspect/check.h>
#include <glimt/inspect/hard_rays.h>

#include <tbb/parallel_for.h>

namespace glimt {
namespace {

constexpr HitRules rules{.fixed_opacity = true};

std::vector<Hit<float>> nearest_hits(const Accelerator& accelerator, std::span<const Query<float>> queries) {
    std::vector<Hit<float>> hits(queries.size());
    tbb::parallel_for(tbb::blocked_range<size_t>(0, queries.size()), [&](const auto& range) {
        const FlushDenormals flush;
        accelerator.intersect(queries.subspan(range.begin(), range.size()), rules, &hits[range.begin()]);
    });
    return hits;
}

/// The error bound of a hit's t. It grows without limit as the ray comes to graze the surface.
double t_error(const Primitives& primitives, const Ray<float>& ray, const Hit<float>& hit) {
    const Surface<float> surface = surface_at(primitives, {ray, 0, 0}, hit);
    const Vector<double> direction = cast<double>(ray.direction), normal = cast<double>(surface.normal);
    const double across = surface.error_bound + triangle_error * dot(abs(normal), abs(cast<double>(ray.origin)) +
                                                                                      abs(direction) * double{hit.t});
    return across / abs(dot(direction, normal));
}

enum class Verdict : uint8_t { Same, Tie, Leak, FalseHit };

Verdict judge(const Primitives& primitives, const Query<float>& query, const Hit<float>& oracle,
              const Hit<float>& found, bool is_blocked) {
    const bool should_hit = oracle.instance != none, has_hit = found.instance != none;
    if (is_blocked != has_hit) return is_blocked ? Verdict::FalseHit : Verdict::Leak;
    if (oracle.instance == found.instance && oracle.face == found.face) {
        const bool is_placed_alike = !has_hit || abs(oracle.t - found.t) <= 2 * t_error(primitives, query.ray, oracle);
        if (is_placed_alike) return Verdict::Same;
    }
    const bool is_past = !has_hit || (should_hit && found.t > oracle.t);
    const Hit<float>& nearer = is_past ? oracle : found;
    // The distance from the nearer hit to the other answer: a farther hit, or the end of the ray.
    const double gap = should_hit && has_hit ? abs(found.t - oracle.t) : query.t_max - nearer.t;
    const double error = t_error(primitives, query.ray, nearer);
    if (min(gap, nearer.t) <= error) return Verdict::Tie;
    return is_past ? Verdict::Leak : Verdict::FalseHit;
}

CheckRow check(const CompiledScene& compiled, const Accelerator& accelerator, const RaySet& set,
               std::span<const Hit<float>> oracle) {
    constexpr size_t most_examples = 3;
    const auto t_of = [](const Hit<float>& hit) {
        return hit.instance == none ? std::nullopt : std::optional<double>(hit.t);
    };
    const std::vector<Hit<float>> found = nearest_hits(accelerator, set.queries);
    const FlushDenormals flush;
    const auto blocked = std::make_unique<bool[]>(found.size());  // NOLINT(modernize-avoid-c-arrays)
    accelerator.occlude(set.queries, rules, blocked.get());

    CheckRow row{.backend = {}, .ray_kind = set.name, .rays = found.size()};
    for (size_t i = 0; i < found.size(); ++i) {
        const Query<float>& query = set.queries[i];
        const Verdict verdict = judge(compiled.primitives, query, oracle[i], found[i], blocked[i]);
        if (verdict == Verdict::Tie) ++row.ties;
        if (verdict == Verdict::Same || verdict == Verdict::Tie) continue;
        ++(verdict == Verdict::Leak ? row.leaks : row.false_hits);
        if (row.examples.size() == most_examples) continue;
        const Ray<double> ray{compiled.world_origin + as<Vector>(cast<double>(query.ray.origin)),
                              cast<double>(query.ray.direction)};
        row.examples.push_back({ray, query.t_max, t_of(oracle[i]), t_of(found[i])});
    }
    return row;
}

/// Corrupts the primitives: every eighth face loses its area, and analytic shapes stick out of their boxes.
Primitives with_fault(Primitives primitives) {
    for (size_t i = 0; i < primitives.faces.size(); i += 8) primitives.faces[i].b = primitives.faces[i].a;
    for (Analytic& shape : primitives.analytics) shape.bounds.max = center(shape.bounds);
    return primitives;
}

}  // namespace

std::vector<CheckRow> check_accelerators(const CompiledScene& compiled, const CheckOptions& options) {
    constexpr size_t oracle_tests = 50'000'000, fewest_rays = 16, most_rays = 10'000;
    const Primitives& primitives = compiled.primitives;
    const size_t count =
        options.rays.value_or(min(max(oracle_tests / placed_count(primitives), fewest_rays), most_rays));
    const std::vector<RaySet> sets = hard_rays(primitives, count);

    const auto brute = make_accelerator({AcceleratorKind::Brute, {}}, primitives);
    std::vector<std::vector<Hit<float>>> oracle;
    oracle.reserve(sets.size());
    for (const RaySet& set : sets) oracle.push_back(nearest_hits(*brute, set.queries));

    const Primitives faulty = options.plant_fault ? with_fault(primitives) : Primitives{};
    std::vector<CheckRow> rows;
    for (const Backend& backend : backends()) {
        const bool is_faulty = options.plant_fault && backend.kind == AcceleratorKind::Bvh;
        const auto accelerator = make_accelerator(backend, is_faulty ? faulty : primitives);
        for (size_t i = 0; i < sets.size(); ++i) {
            rows.emplace_back(check(compiled, *accelerator, sets[i], oracle[i])).backend = backend;
        }
    }
    return rows;
}

bool is_error(const CheckRow& row) {
    return row.backend.kind == AcceleratorKind::Bvh && row.leaks + row.false_hits > 0;
}

}  // namespace glimt
