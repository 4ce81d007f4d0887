#include <glimt/film/variance.h>
#include <glimt/render/arena.h>
#include <glimt/render/light_tracer.h>

#include <tbb/parallel_for.h>

#include <atomic>
#include <numeric>

namespace glimt {
namespace {

/// Each path's are in order already.
std::vector<Photon<float>> sorted_by_path(const LightPathBatch& batch) {
    std::vector<uint32_t> starts(batch.records.size() + 1);
    for (const Photon<float>& photon : batch.photons) ++starts[photon.path - batch.first + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Photon<float>> sorted(batch.photons.size());
    for (const Photon<float>& photon : batch.photons) sorted[starts[photon.path - batch.first]++] = photon;
    return sorted;
}

/// For each connection, the factor by which the clamp scales its light and the passes of that.
std::vector<float> clamp_factors(const LightPathBatch& batch, const Film& film) {
    std::vector<float> factors(batch.connections.size(), 1);
    for (const auto& [first_sum, light] : batch.splats) {
        if (first_sum % film.sums_per_pixel != 0) continue;
        const double most =
            max_component(to_world(film.format.limited_channels, Vector<double>{light.r, light.g, light.b}));
        if (most > film.format.sample_limit)
            factors[first_sum / film.sums_per_pixel] = static_cast<float>(film.format.sample_limit / most);
    }
    return factors;
}

/// Gives each splat one of the pixels whose filters reach it, so that the noise of neighbours is independent.
std::vector<Splat> on_film(const LightPathBatch& batch, const FilterTable& filter, const Film& film) {
    const Region& region = film.format.region;
    const std::vector<float> factors = clamp_factors(batch, film);
    std::vector<Splat> splats;
    splats.reserve(batch.splats.size());
    for (const auto& [first_sum, light] : batch.splats) {
        const CameraConnection<float>& connection = batch.connections[first_sum / film.sums_per_pixel];
        const PixelChoice column = choose_pixel(filter.x, connection.point.x, connection.u.x);
        const PixelChoice row = choose_pixel(filter.y, connection.point.y, connection.u.y);
        const int x = column.pixel - region.x, y = row.pixel - region.y;
        if (x < 0 || x >= region.width || y < 0 || y >= region.height || max_component(light) == 0) continue;
        splats.push_back({(y * region.width + x) * film.sums_per_pixel + first_sum % film.sums_per_pixel,
                          light * (column.weight * row.weight * factors[first_sum / film.sums_per_pixel])});
    }
    return splats;
}

}  // namespace

const View<float>* view_for_light_tracing(const Renderer& renderer) {
    const ImageSettings& image = renderer.scene().image;
    const CompiledView& only = renderer.compiled().views.front();
    const View<float>& view = only.rendered;
    const auto& [left, top, width, height] = view.viewport;
    const bool fills_frame = left == 0 && top == 0 && width == image.width && height == image.height;
    const bool is_plain = !view.is_panorama && view.distortion.model == LensModel::Ideal && only.motion_keys.empty();
    return renderer.compiled().views.size() == 1 && fills_frame && is_plain ? &view : nullptr;
}

PassSamples pass_samples(const LightPlan& plan, const ImageSettings& image, int sample) {
    const int count = min(samples_per_pass(plan.allocation, pixels_of(image)), batch_size_of(sample));
    return {sample - sample % count, count};
}

LightPass make_pass(const Renderer& renderer, const LightPlan& plan, PassSamples samples, uint32_t paths) {
    // The radius shrinks so that both blur and noise vanish (Knaus and Zwicker 2011, "Progressive Photon Mapping: A
    // Probabilistic Approach"), with their alpha at 2/3.
    const auto shrinking = static_cast<float>(power(1 + samples.first / 16.0, -1.0 / 6));
    return {.sources = plan.sources.get(),
            .emission = &plan.emission,
            .paths = static_cast<float>(paths),
            .samples = static_cast<float>(samples.count),
            .is_global = plan.allocation.is_global,
            .has_irradiance_cache = plan.has_irradiance_cache,
            .merges = plan.merges,
            .view = plan.splats ? view_for_light_tracing(renderer) : nullptr,
            .pixel_radius = shrinking,
            .max_radius = 2 * shrinking * plan.sources->usual_pixel_width,
            .time_radius = renderer.world().has_motion ? shrinking / 8 : 1};
}

uint64_t LightTracer::trace_for(const Renderer& renderer, const LightPlan& plan, PassSamples samples,
                                const Film& film) {
    if (std::exchange(first_sample_, samples.first) == samples.first) return 0;
    const uint32_t paths = paths_per_pass(plan.allocation, pixels_of(renderer.scene().image), samples.count);
    splats_.assign(batch_count(paths), {});
    const FilterTable& filter = renderer.world().filter;
    return arena_for(renderer.execution()).execute([&] {
        return trace(renderer, plan, samples, paths, samples.first, film,
                     [&](size_t number, LightPathBatch& batch) { splats_[number] = on_film(batch, filter, film); });
    });
}

uint64_t LightTracer::trace(const Renderer& renderer, const LightPlan& plan, PassSamples samples, uint32_t paths,
                            uint32_t stream, const Film& layout, const BatchVisitor& visit) {
    pass_ = make_pass(renderer, plan, samples, paths);
    pass_.photons = &photons_;
    World world = renderer.world();
    world.light_pass = &pass_;
    world.max_depth = min(world.max_depth, LightPass::max_depth);
    world.seed ^= uint64_t{hash(stream, 1)} << 32;
    Film empty = film_like(layout, 0);
    empty.format.sample_limit = infinity<float>;

    std::vector<std::vector<Photon<float>>> photons(batch_count(paths));
    std::atomic<uint64_t> rays = 0;
    tbb::parallel_for(size_t{0}, photons.size(), [&](size_t number) {
        const auto first = static_cast<uint32_t>(number * batch_size);
        LightPathBatch batch{first, std::vector<LightPathRecord<float>>(min(paths - first, batch_size))};
        World own = world;
        own.light_paths = &batch;
        TileQueue no_tiles({});
        rays += trace_tiles(renderer.execution().isa, own, no_tiles, empty).rays;
        photons[number] = sorted_by_path(batch);
        visit(number, batch);
    });
    if (pass_.merges) photons_.build(photons, pass_.max_radius);
    return rays;
}

void LightTracer::splat(Film& film, int samples, const std::function<bool(uint32_t pixel)>& takes) const {
    for (const std::vector<Splat>& list : splats_) {
        for (const auto& [first_sum, light] : list) {
            if (takes(first_sum / film.sums_per_pixel)) (void)add_light(film, first_sum, light, samples);
        }
    }
}

}  // namespace glimt
