#include <glimt/learn/ears.h>
#include <glimt/render/arena.h>
#include <glimt/render/irradiance_trainer.h>
#include <glimt/render/light_sources.h>
#include <glimt/render/trainer.h>
#include <glimt/render/training_paths.h>
#include <glimt/sampling/hash.h>

#include <bit>

namespace glimt {
namespace {

struct Iteration {
    /// Those that fill the irradiance cache. The radiance cache takes a quarter as many, within bounds.
    double paths;
    /// It is run when the picture is about to have this many paths.
    double due;
    LightTrainer::PilotSizes pilot;
};

constexpr LightTrainer::PilotSizes largest_pilot{1 << 15, 1 << 18};
constexpr std::array iterations{
    Iteration{0x1p14, 0x1p15, {1 << 12, 1 << 14}}, Iteration{0x1p16, 0x1p18, {1 << 12, 1 << 15}},
    Iteration{0x1p18, 0x1p20, {1 << 12, 1 << 16}}, Iteration{0x1p19, 0x1p22, {1 << 12, 1 << 16}},
    Iteration{0x1p20, 0x1p24, {1 << 13, 1 << 17}}, Iteration{0x1p21, 0x1p26, {1 << 13, 1 << 17}},
    Iteration{0x1p22, 0x1p28, largest_pilot},      Iteration{0x1p24, 0x1p32, largest_pilot},
    Iteration{0x1p26, 0x1p36, largest_pilot},      Iteration{0x1p28, 0x1p40, largest_pilot}};

/// Pixels share the error of an irradiance cache. With noisier paths than this it would show as blotches and as a wrong
/// brightness, so there is none from then on. Beyond half of this the next one gets twice the paths.
constexpr double most_cache_noise = 64;

constexpr int never = std::numeric_limits<int>::max();

/// The sample before which the iteration with that index is run. A power of two keeps the samples between iterations
/// stratified.
int sample_after(size_t index, const ImageSettings& image) {
    const double sample = index < iterations.size() ? iterations[index].due / image.width / image.height : never;
    return sample < never ? static_cast<int>(std::bit_floor(static_cast<uint32_t>(sample))) : never;
}

/// Before the first sample. That of a small frame costs no more than a few samples.
LightTrainer::PilotSizes first_pilot(const ImageSettings& image) {
    const auto [trial, full] = iterations[0].pilot;
    const double pixels = pixels_of(image);
    return {static_cast<uint32_t>(clamp(pixels / 2, 512, trial)), static_cast<uint32_t>(clamp(pixels, 1024, full))};
}

size_t iterations_before(const ImageSettings& image, Method method, int sample) {
    size_t count = 0;
    while (method.learns && count < iterations.size() && sample_after(count, image) <= sample) ++count;
    return count;
}

/// The light pass that those samples have, without its light paths.
std::optional<LightPass> weights_of(const Renderer& renderer, const LightPlan& plan, int sample) {
    if (plan.allocation.rate == 0) return {};
    const ImageSettings& image = renderer.scene().image;
    const PassSamples samples = pass_samples(plan, image, sample);
    return make_pass(renderer, plan, samples, paths_per_pass(plan.allocation, pixels_of(image), samples.count));
}

}  // namespace

uint64_t Trainer::train_for(const Renderer& renderer, Method method, uint32_t light_groups, int sample,
                            const Cancellation& is_cancelled) {
    if (method != method_ || light_groups != light_groups_) *this = {};
    light_groups_ = light_groups;
    method_ = method;
    const Cancellation stops = [&] { return is_cancelled && is_cancelled(); };
    uint64_t rays = 0;
    while (learned_.size() <= iterations_before(renderer.scene().image, method, sample) && !stops()) {
        rays += arena_for(renderer.execution()).execute([&] {
            return learned_.empty() ? plan_caustics(renderer, stops) : run_iteration(renderer, stops);
        });
    }
    return rays;
}

/// Caustics cannot wait for the first iteration: samples without them would be too dark, or hold fireflies.
uint64_t Trainer::plan_caustics(const Renderer& renderer, const Cancellation& is_cancelled) {
    const ImageSettings& image = renderer.scene().image;
    lights_ = LightTrainer(method_.is_unbiased);
    const bool is_needed = iterations_before(image, method_, 0) == 0 && may_have_caustics(renderer);
    const uint64_t rays =
        is_needed ? lights_.train({renderer, 0, method_.learns, false, is_cancelled}, first_pilot(image)) : 0;
    if (!is_cancelled()) learned_.push_back({{}, {}, lights_.plan()});
    return rays;
}

const Trainer::Learned& Trainer::learned_for(const ImageSettings& image, int sample) const {
    return learned_.at(iterations_before(image, method_, sample));
}

double Trainer::light_paths_per_sample(const ImageSettings& image, int samples) const {
    double sum = 0;
    for (int first = 0; first < samples;) {
        const int end = min(samples, next_iteration(image, first));
        sum += learned_for(image, first).plan.allocation.rate * (end - first);
        first = end;
    }
    return sum / samples;
}

int Trainer::next_iteration(const ImageSettings& image, int sample) {
    return sample_after(iterations_before(image, {}, sample), image);
}

uint64_t Trainer::run_iteration(const Renderer& renderer, const Cancellation& is_cancelled) {
    const ImageSettings& image = renderer.scene().image;
    const auto number = static_cast<uint32_t>(learned_.size());
    const Iteration& iteration = iterations[number - 1];
    const int sample = sample_after(number - 1, image);
    uint64_t rays = 0;
    bool has_irradiance_cache = number == 1
                                    ? !method_.is_unbiased && needs_irradiance_cache(renderer, is_cancelled, rays)
                                    : lights_.plan().has_irradiance_cache;
    LightTrainer lights;
    std::optional<LightPass> pass;
    World world = renderer.world();
    world.seed ^= uint64_t{hash(number)} << 32;
    const auto plan_light_paths = [&] {
        lights = lights_;
        rays += lights.train({renderer, sample, true, has_irradiance_cache, is_cancelled}, iteration.pilot);
        pass = weights_of(renderer, lights.plan(), sample);
        world.light_pass = pass ? &*pass : nullptr;
    };
    plan_light_paths();
    if (is_cancelled()) return rays;

    TrainedIrradiance irradiance;
    const bool serves_a_sample = sample_after(number, image) > sample;
    if (has_irradiance_cache && serves_a_sample) {
        const double paths = iteration.paths * (irradiance_noise_ > most_cache_noise / 2 ? 2 : 1);
        irradiance = fill_irradiance_cache(renderer, world, {paths, sample, light_groups_}, is_cancelled, rays);
        if (irradiance.noise > most_cache_noise) {
            irradiance = {};
            has_irradiance_cache = false;
            plan_light_paths();
        }
    }
    if (!irradiance.cache.entries.empty()) world.irradiance = &irradiance.cache;

    const bool is_first = number == 1;
    RadianceCache cache = learned_.back().cache;
    TrainingStatistics statistics = statistics_;
    std::vector<TrainingSample> without_cells;  // The first iteration builds the tree from them.
    const auto collect = [&](TrainingPaths& records, TrainingTile& tile) {
        tile.samples = collect_samples(records, tile.paths);
        if (!is_first) find_cells(tile.samples, cache.cells);
    };
    const auto keep = [&](const TrainingTile& tile) {
        rays += tile.rays;
        if (is_first) {
            without_cells.insert(without_cells.end(), tile.samples.begin(), tile.samples.end());
        } else {
            add(statistics, tile.samples);
        }
    };
    if (!trace_training_paths(renderer, world, clamp(iteration.paths / 4, 0x1p14, 0x1p20), is_cancelled, collect, keep))
        return rays;
    if (is_first) {
        cache.cells = cell_tree_for(without_cells);
        find_cells(without_cells, cache.cells);
        add(statistics, without_cells);
    }
    fit_cache(cache, statistics);
    statistics_ = std::move(statistics);
    lights_ = std::move(lights);
    irradiance_noise_ = irradiance.noise;
    learned_.push_back({std::move(cache), std::move(irradiance.cache), lights_.plan()});
    return rays;
}

}  // namespace glimt
