#include <glimt/learn/ears.h>
#include <glimt/render/arena.h>
#include <glimt/render/light_sources.h>
#include <glimt/render/trainer.h>
#include <glimt/render/training_paths.h>
#include <glimt/sampling/hash.h>

#include <bit>

namespace glimt {
namespace {

struct Iteration {
    double paths;
    /// It is run when the picture is about to have this many paths.
    double due;
    LightTrainer::PilotSizes pilot;
};

constexpr std::array iterations{
    Iteration{0x1p14, 0x1p17, {1 << 12, 1 << 14}}, Iteration{0x1p16, 0x1p19, {1 << 12, 1 << 15}},
    Iteration{0x1p18, 0x1p21, {1 << 13, 1 << 16}}, Iteration{0x1p20, 0x1p25, {1 << 15, 1 << 18}}};

/// The sample before which it is run. A power of two keeps the samples between iterations stratified.
int sample_after(const Iteration& iteration, const ImageSettings& image) {
    return static_cast<int>(std::bit_floor(static_cast<uint32_t>(iteration.due / image.width / image.height)));
}

/// Before the first sample. That of a small frame costs no more than a few samples.
LightTrainer::PilotSizes first_pilot(const ImageSettings& image) {
    const auto [trial, full] = iterations[0].pilot;
    const double pixels = static_cast<double>(image.width) * image.height;
    return {static_cast<uint32_t>(clamp(pixels / 2, 512, trial)), static_cast<uint32_t>(clamp(pixels, 1024, full))};
}

size_t iterations_before(const ImageSettings& image, Method method, int sample) {
    const auto is_due = [&](const Iteration& iteration) { return sample_after(iteration, image) <= sample; };
    return method.learns ? std::ranges::count_if(iterations, is_due) : 0;
}

}  // namespace

uint64_t Trainer::train_for(const Renderer& renderer, Method method, int sample, const Cancellation& is_cancelled) {
    if (method != method_) *this = {};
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
    lights_ = LightTrainer(method_.is_unbiased);
    const uint64_t rays = may_have_caustics(renderer) ? lights_.train(renderer, first_pilot(renderer.scene().image), 0,
                                                                      method_.learns, is_cancelled)
                                                      : 0;
    if (!is_cancelled()) learned_.push_back({{}, lights_.plan()});
    return rays;
}

const Trainer::Learned& Trainer::learned_for(const ImageSettings& image, int sample) const {
    return learned_.at(iterations_before(image, method_, sample));
}

int Trainer::next_iteration(const ImageSettings& image, int sample) {
    const size_t count = iterations_before(image, {}, sample);
    return count < iterations.size() ? sample_after(iterations[count], image) : std::numeric_limits<int>::max();
}

uint64_t Trainer::run_iteration(const Renderer& renderer, const Cancellation& is_cancelled) {
    const ImageSettings& image = renderer.scene().image;
    const auto number = static_cast<uint32_t>(learned_.size());
    const Iteration& iteration = iterations[number - 1];
    const int sample = sample_after(iteration, image);
    LightTrainer lights = lights_;
    const bool has_plan = number == 1 && lights.plan().sources && first_pilot(image).full == iteration.pilot.full;
    uint64_t rays = has_plan ? 0 : lights.train(renderer, iteration.pilot, sample, true, is_cancelled);
    if (is_cancelled()) return rays;

    World world = renderer.world();
    world.seed ^= uint64_t{hash(number)} << 32;
    LightTracer tracer;
    if (const LightPlan& plan = lights.plan(); plan.allocation.rate > 0) {
        const PassSamples samples = pass_samples(plan, image, sample);
        const uint32_t paths =
            paths_per_pass(plan.allocation, static_cast<double>(image.width) * image.height, samples.count);
        rays += tracer.trace(renderer, plan, samples, paths, (1U << 31) + number, renderer.make_film({}),
                             [](size_t, LightPathBatch&) {});
        world.light_pass = &tracer.pass();
    }

    const bool is_first = number == 1;
    RadianceCache cache = learned_.back().cache;
    TrainingStatistics statistics = statistics_;
    std::vector<TrainingSample> without_cells;  // The first iteration builds the tree from them.
    const auto prepare = [&](TrainingTile& tile) {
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
    if (!trace_training_paths(renderer, world, iteration.paths, is_cancelled, prepare, keep)) return rays;
    if (is_first) {
        cache.cells = cell_tree_for(without_cells);
        find_cells(without_cells, cache.cells);
        add(statistics, without_cells);
    }
    fit_cache(cache, statistics);
    statistics_ = std::move(statistics);
    lights_ = std::move(lights);
    learned_.push_back({std::move(cache), lights_.plan()});
    return rays;
}

}  // namespace glimt
