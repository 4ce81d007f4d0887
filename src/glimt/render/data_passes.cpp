#include <glimt/render/arena.h>
#include <glimt/render/data_passes.h>
#include <glimt/render/motion_vectors.h>

#include <tbb/parallel_for.h>

namespace glimt {
namespace {

/// What a pixel's centre shows.
struct Seen {
    const ExactHit& exact_hit;
    Vector<double> shading_normal;
    const CompiledView& view;
    const MotionVectors* motion_vectors;
};

Vector<double> value_of(Pass pass, const Seen& seen) {
    const ExactHit& exact_hit = seen.exact_hit;
    switch (pass) {
        case Pass::Depth:
            return {to_local(seen.view.exact.start, exact_hit.position).z, 0, 0};
        case Pass::Range:
            return {exact_hit.t, 0, 0};
        case Pass::Position:
            return as<Vector>(exact_hit.position);
        case Pass::Normal:
            return seen.shading_normal;
        case Pass::CameraNormal:
            return to_local(seen.view.exact.start.axes, seen.shading_normal);
        case Pass::Uv:
            return {exact_hit.uv.x, exact_hit.uv.y, 0};
        case Pass::Motion: {
            const auto [x, y] = seen.motion_vectors->of(exact_hit, seen.view);
            return {x, y, 0};
        }
        default:
            return {};
    }
}

std::vector<Vector<float>> normals_at(const Renderer& renderer, const RayCaster::ExactHits& exact_hits,
                                      std::span<const RayRange> rays) {
    std::vector<Query<float>> queries;
    std::vector<Hit<float>> hits;
    for (size_t i = 0; i < rays.size(); ++i) {
        const std::optional<ExactHit>& hit = exact_hits[i];
        if (!hit) continue;
        const auto& [ray, t_min, t_max, is_from_camera] = rays[i];
        const Point<double> start =
            at(Ray<double>{as<Point>(ray.origin - renderer.compiled().world_origin), ray.direction}, t_min);
        queries.push_back({cast<float>(Ray<double>{start, ray.direction}), infinity<float>, 0});
        hits.push_back({static_cast<float>(hit->t - t_min), hit->instance, hit->face, 0});
    }
    return shading_normals(renderer.world(), queries, hits);
}

void fill_pixels(std::map<PassLayer, Image>& passes, const Renderer& renderer, const MotionVectors* motion_vectors,
                 std::span<const size_t> pixels) {
    const Region region = region_of(renderer.scene().image);
    std::vector<Vector2<double>> points;
    for (const size_t pixel : pixels) {
        const int row = static_cast<int>(pixel) / region.width, column = static_cast<int>(pixel) % region.width;
        points.push_back({region.x + column + 0.5, region.y + row + 0.5});
    }
    const RayCaster caster = renderer.caster();
    std::vector<RayRange> rays(points.size());
    std::ranges::transform(points, rays.begin(), [&](Vector2<double> point) { return caster.ray_through(point); });
    const RayCaster::ExactHits exact_hits = caster.trace(rays);
    const bool needs_normals = passes.contains(Pass::Normal) || passes.contains(Pass::CameraNormal);
    const std::vector<Vector<float>> normals =
        needs_normals ? normals_at(renderer, exact_hits, rays) : std::vector<Vector<float>>(points.size());

    for (size_t i = 0, hits = 0; i < points.size(); ++i) {
        const std::optional<ExactHit>& exact_hit = exact_hits[i];
        if (!exact_hit) continue;
        const Seen seen{*exact_hit, cast<double>(normals[hits++]), *caster.view_at(points[i]), motion_vectors};
        for (auto& [layer, image] : passes) {
            if (layer.pass == Pass::Id) {
                std::get<std::vector<uint32_t>>(image.values)[pixels[i]] = id_of(renderer.scene(), exact_hit->object);
                continue;
            }
            const Vector<double> value = value_of(layer.pass, seen);
            for (int c = 0; c < image.channels; ++c) {
                floats_of(image)[pixels[i] * image.channels + c] = static_cast<float>(component(value, c) + 0.0);
            }
        }
    }
}

}  // namespace

std::map<PassLayer, Image> data_passes(const Renderer& renderer, const Request& request) {
    constexpr size_t span = 256;
    const Region region = region_of(renderer.scene().image);
    std::map<PassLayer, Image> passes;
    for (const Pass pass : request.passes) {
        if (is_data(pass)) passes[pass] = blank_pass(pass, region.width, region.height);
    }
    const auto motion_vectors = passes.contains(Pass::Motion)
                                    ? std::make_unique<MotionVectors>(renderer.scene(), renderer.compiled())
                                    : nullptr;
    const size_t count = passes.empty() ? 0 : static_cast<size_t>(region.width) * region.height;
    arena_for(renderer.execution()).execute([&] {
        tbb::parallel_for(size_t{0}, count, span, [&](size_t first) {
            std::vector<size_t> ours;
            for (size_t pixel = first; pixel < min(first + span, count); ++pixel) {
                if (holds(request.shard, pixel, region.width)) ours.push_back(pixel);
            }
            fill_pixels(passes, renderer, motion_vectors.get(), ours);
        });
    });
    return passes;
}

}  // namespace glimt
