#include <glimt/render/light_sources.h>
#include <glimt/render/light_trainer.h>
#include <glimt/render/training_paths.h>

#include <algorithm>
#include <utility>

namespace glimt {
namespace {

/// Sums must not depend on the order in which the kernels found them.
void sort_samples(std::vector<PilotSample<float>>& samples) {
    std::ranges::sort(samples, {}, [](const PilotSample<float>& sample) {
        return std::bit_cast<std::array<uint32_t, sizeof(sample) / sizeof(uint32_t)>>(sample);
    });
}

/// What a pilot keeps of a batch of its light paths.
struct PilotBatch {
    std::vector<LightPathRecord<float>> records;
    std::vector<PilotSample<float>> samples;
    uint64_t vertices = 0, caustic_vertices = 0;
};

PilotBatch summary_of(LightPathBatch& batch, const Film& layout, double pixels) {
    PilotBatch kept{std::move(batch.records), {}, batch.vertices, batch.caustic_vertices};
    for (const auto& [first_sum, light] : batch.splats) {
        PilotSample<float> sample = batch.connections[first_sum / layout.sums_per_pixel].sample;
        sample.value = mean(light) / balance_weight(sample);  // Now with its transmittance.
        sample.count = static_cast<float>(1 / pixels);
        kept.samples.push_back(sample);
    }
    sort_samples(kept.samples);
    return kept;
}

/// Adds a pilot's camera paths, which merge with the photons of `world`. Gives their rays.
uint64_t add_camera_paths(Pilot& pilot, const Renderer& renderer, const World& world,
                          const Cancellation& is_cancelled) {
    std::vector<PilotSample<float>> merges;
    double paths = 0, light = 0;
    uint64_t rays = 0;
    const auto keep = [&](const TrainingTile& tile) {
        paths += tile.paths;
        rays += tile.rays;
        for (const TrainingSample& sample : tile.samples)
            light += sample.is_first ? sample.direct + sample.indirect : 0;
        merges.insert(merges.end(), tile.merges.begin(), tile.merges.end());
    };
    const auto collect = [](TrainingPaths& records, TrainingTile& tile) {
        tile.samples = collect_samples(records, tile.paths);
        sort_samples(tile.merges);
    };
    trace_training_paths(renderer, world, pilot.light_paths, is_cancelled, collect, keep);
    for (PilotSample<float>& sample : merges) {
        sample.count /= static_cast<float>(paths);
        pilot.samples.push_back(sample);
    }
    pilot.camera_rays = static_cast<double>(rays) / paths;
    pilot.brightness += light / paths;
    return rays;
}

}  // namespace

uint64_t LightTrainer::train(const Task& task, PilotSizes sizes) {
    const Renderer& renderer = task.renderer;
    plan_.has_irradiance_cache = task.has_irradiance_cache;
    if (!plan_.merges && view_for_light_tracing(renderer) == nullptr) return 0;
    if (!plan_.sources) {
        plan_.sources = std::make_shared<LightSources>(find_light_sources(renderer));
        fit_emission();
    }
    uint64_t rays = 0;
    if (plan_.sources->lights.empty()) return rays;
    if (!is_worthwhile_) {
        if (!run_pilot(task, sizes.trial, rays)) return rays;
        if (!std::exchange(is_aimed_, true)) run_pilot(task, sizes.full, rays);  // The first paths are badly aimed.
    }
    is_worthwhile_ = run_pilot(task, sizes.full, rays);
    return rays;
}

bool LightTrainer::run_pilot(const Task& task, uint32_t paths, uint64_t& rays) {
    const Renderer& renderer = task.renderer;
    const Cancellation& is_cancelled = task.is_cancelled;
    if (is_cancelled()) return false;
    const ImageSettings& image = renderer.scene().image;
    LightPlan all = plan_;
    all.allocation = {.rate = 1, .is_global = true, .vertices = vertices_};
    paths = paths_per_pass(all.allocation, paths, 1);
    Pilot pilot{.samples = {}, .pixels = pixels_of(image), .light_paths = static_cast<double>(paths)};

    const Film layout = renderer.make_film({});
    const uint32_t stream = ~pilots_++;
    std::vector<PilotBatch> batches(LightTracer::batch_count(paths));
    LightTracer tracer;
    const uint64_t light_rays = tracer.trace(
        renderer, all, {task.sample, 1}, paths, stream, layout,
        [&](size_t number, LightPathBatch& batch) { batches[number] = summary_of(batch, layout, pilot.pixels); });
    pilot.light_rays = static_cast<double>(light_rays) / paths;
    for (const PilotBatch& batch : batches) {
        pilot.samples.insert(pilot.samples.end(), batch.samples.begin(), batch.samples.end());
        pilot.vertices += static_cast<double>(batch.vertices) / paths;
        pilot.caustic_vertices += static_cast<double>(batch.caustic_vertices) / paths;
    }
    World world = renderer.world();
    world.light_pass = &tracer.pass();
    world.seed ^= uint64_t{hash(stream, 2)} << 32;
    rays += light_rays + add_camera_paths(pilot, renderer, world, is_cancelled);
    if (is_cancelled()) return false;
    for (const PilotSample<float>& found : pilot.samples) {  // Training paths leave out what their first vertex merges.
        pilot.brightness += double{found.value} * found.count * balance_weight(found);
    }

    const double least_rate = has_unreachable_light(renderer) ? Allocation::least_rate : 0;
    plan_.allocation = allocate(pilot, least_rate, task.may_be_global);
    vertices_ = pilot.vertices;

    Allocation aim = plan_.allocation;
    aim.rate = max(aim.rate, Allocation::least_rate);
    std::vector<double> needs(paths);
    for (const PilotSample<float>& found : pilot.samples) needs[found.path] += need_for(found, pilot, aim) * paths;
    for (uint32_t path = 0; path < paths; ++path) {
        const LightPathRecord<float>& record =
            batches[path / LightTracer::batch_size].records[path % LightTracer::batch_size];
        if (needs[path] > 0 && is_finite(as<Vector>(record.first_hit)))
            hits_.push_back({record.first_hit, record.light, needs[path]});
    }
    fit_emission();
    return plan_.allocation.rate > least_rate;
}

void LightTrainer::fit_emission() {
    constexpr size_t target_count = 12, fewest_hits = 8;
    const LightSources& sources = *plan_.sources;
    if (hits_.size() < fewest_hits) {
        plan_.emission = mix_emission(sources.chances, {}, sources.wide_targets, sources.seen_targets);
        return;
    }
    std::vector<double> chances(sources.chances.size());
    for (const WeightedHit& hit : hits_) chances[hit.light] += hit.weight;
    // Each of many small lights has few hits, so it takes half its chance from those of its whole set.
    std::vector<double> of_sets(chances.size());
    for (size_t i = 0; i < chances.size(); ++i) of_sets[sources.first_in_set[i]] += chances[i];
    for (size_t i = 0; i < chances.size(); ++i) chances[i] += of_sets[sources.first_in_set[i]] * sources.chances[i];
    plan_.emission = mix_emission(sources.chances, chances, sources.wide_targets,
                                  fit_targets(hits_, target_count, 2 * sources.usual_pixel_width));
}

}  // namespace glimt
