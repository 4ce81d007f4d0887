#include <glimt/accel/hit_estimates.h>
#include <glimt/base/error.h>
#include <glimt/geometry/watertight.h>
#include <glimt/inspect/test_kit.h>

#include <fmt/format.h>

namespace glimt {

TestKit::TestKit(const Scene& scene, const CompiledScene& compiled, std::span<const RaySet> sets)
    : scene_(scene), compiled_(compiled) {
    for (uint32_t instance = 0; instance < compiled.parts.size(); ++instance) {
        const auto* mesh = std::get_if<Mesh>(&scene.shapes[compiled.parts[instance].shape]);
        if (mesh == nullptr) continue;
        const Frame<double> placement = scene_placement(compiled.parts[instance]);
        const size_t first = vertices_.size();
        for (const auto& p : mesh->positions) vertices_.push_back(cast<float>(to_world(placement, cast<double>(p))));
        for (uint32_t index = compiled.primitives.faces_of_instances[instance].first;
             const auto& [a, b, c] : mesh->triangles) {
            faces_.push_back({{vertices_[first + a], vertices_[first + b], vertices_[first + c]},
                              instance,
                              index++,
                              {first + a, first + b, first + c}});
        }
    }
    if (faces_.empty()) throw Error({}, "the scene has no triangles to test a program on");
    for (const RaySet& set : sets) {
        kinds_.push_back(set.name);
        for (Query<float> query : set.queries) {
            query.ray.origin = cast<float>(compiled.world_origin + as<Vector>(cast<double>(query.ray.origin)));
            rays_.push_back(query);
        }
    }
}

std::string TestKit::obj() const {
    std::string text;
    for (const Point<float> vertex : vertices_) {
        const auto [x, y, z] = cast<double>(vertex);  // So that a reader of either precision gets the same number.
        fmt::format_to(std::back_inserter(text), "v {} {} {}\n", x, y, z);
    }
    for (const Face& face : faces_) {
        const auto [a, b, c] = face.vertices;
        fmt::format_to(std::back_inserter(text), "f {} {} {}\n", a + 1, b + 1, c + 1);
    }
    return text;
}

std::vector<RayOracle> TestKit::oracles(auto note) const {
    return make_oracles(rays_, [&](size_t first, std::span<RayOracle> some) {
        for (const Face& face : faces_) {
            const Triangle<double> triangle = cast<double>(face.triangle);
            for (size_t i = 0; i < some.size(); ++i) {
                if (some[i].add(triangle)) note(first + i, face);
            }
        }
    });
}

std::vector<std::optional<ExactHit>> TestKit::exact_hits() const {
    std::vector<std::optional<ExactHit>> hits(rays_.size());
    oracles([&](size_t i, const Face& face) {
        const Ray<double> ray = cast<double>(rays_[i].ray);
        hits[i] = describe_hit(
            scene_, compiled_, ray,
            crossing_of(compiled_, face.instance, face.index, intersect_watertight(ray, cast<double>(face.triangle)),
                        unit_area_normal(cast<double>(face.triangle))));
    });
    return hits;
}

std::vector<CheckRow> TestKit::grade(std::span<const std::optional<double>> answers) const {
    const std::vector<RayOracle> all = oracles([](size_t /*ray*/, const Face& /*face*/) {});
    std::vector<CheckRow> rows;
    rows.reserve(kinds_.size());
    for (const std::string_view kind : kinds_) rows.push_back({"answers", true, kind});
    for (size_t i = 0; i < all.size(); ++i)
        count_answer(rows[i / (all.size() / rows.size())], all[i], answers[i], all[i].grade(answers[i]));
    return rows;
}

}  // namespace glimt
