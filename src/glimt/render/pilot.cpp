#include <glimt/learn/inference.h>
#include <glimt/render/arena.h>
#include <glimt/render/pilot.h>
#include <glimt/sampling/hash.h>

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_pipeline.h>

#include <atomic>
#include <bit>

namespace glimt {
namespace {

struct Flight {
    double paths;
    /// It is made when the picture is about to have this many paths.
    double due;
};

constexpr std::array flights{Flight{0x1p14, 0x1p17}, Flight{0x1p16, 0x1p19}, Flight{0x1p18, 0x1p21},
                             Flight{0x1p20, 0x1p25}};

/// The sample before which a flight is made. A power of two keeps the samples between flights stratified.
int sample_after(const Flight& flight, const ImageSettings& image) {
    return static_cast<int>(std::bit_floor(static_cast<uint32_t>(flight.due / image.width / image.height)));
}

/// Few enough that their trails stay in the cache.
constexpr uint32_t paths_at_once = 2048;

/// Parts of the frame, each with its share of the paths.
std::vector<Tile> sorties_for(const Renderer& renderer, double paths) {
    const ImageSettings& image = renderer.scene().image;
    const double per_pixel = paths / image.width / image.height;
    const int side = static_cast<int>(max(sqrt(paths_at_once / per_pixel), 1.0));
    std::vector<Tile> sorties;
    for (Tile tile : cut_into_tiles(renderer.stage().views, {0, 0, image.width, image.height}, side)) {
        const auto count = static_cast<uint32_t>(std::ceil(per_pixel * tile.pixels.width * tile.pixels.height));
        for (; tile.first_sample < count; tile.first_sample += paths_at_once) {
            tile.sample_count = min(count - tile.first_sample, paths_at_once);
            sorties.push_back(tile);
        }
    }
    return sorties;
}

}  // namespace

const Forecast* Pilot::forecast_for(const Renderer& renderer, int sample, TraceCounts& counts) {
    const size_t due = std::ranges::count_if(
        flights, [&](const Flight& flight) { return sample_after(flight, renderer.scene().image) <= sample; });
    while (forecasts_.size() < due) {
        counts.rays += arena_for(renderer.execution()).execute([&] { return fly(renderer); });
    }
    return due == 0 || forecasts_[due - 1].outlooks.empty() ? nullptr : &forecasts_[due - 1];
}

int Pilot::next_flight(const ImageSettings& image, int sample) {
    for (const Flight& flight : flights) {
        if (sample_after(flight, image) > sample) return sample_after(flight, image);
    }
    return std::numeric_limits<int>::max();
}

uint64_t Pilot::fly(const Renderer& renderer) {
    using Outcomes = std::vector<Outcome>;
    const bool is_first = forecasts_.empty();
    Forecast forecast = is_first ? Forecast{} : forecasts_.back();
    const std::vector<Tile> sorties = sorties_for(renderer, flights[forecasts_.size()].paths);
    World world = renderer.world();
    world.seed ^= uint64_t{hash(static_cast<uint32_t>(forecasts_.size() + 1))} << 32;

    const Film film = renderer.make_film({});
    tbb::enumerable_thread_specific<Trails> trails_of_workers([&] {
        constexpr uint32_t steps = paths_at_once * steps_per_trail;
        return Trails{std::vector<Step>(steps), slate_for(film, 2 * steps)};
    });
    std::atomic<uint64_t> rays = 0;
    size_t taken = 0;
    const auto hand_out = [&](tbb::flow_control& control) {
        if (taken == sorties.size()) control.stop();
        return taken++;
    };
    const auto trace = [&](size_t sortie) {
        Trails& trails = trails_of_workers.local();
        World own = world;
        own.trail = trails.steps.data();
        TileQueue tile({&sorties[sortie], 1});
        rays += trace_tiles(renderer.execution().isa, own, tile, trails.film).rays;
        Outcomes outcomes = collect_outcomes(trails, sorties[sortie].sample_count);
        if (!is_first) locate(outcomes, forecast.zones);
        return outcomes;
    };
    Outcomes unplaced;
    const auto keep = [&](const Outcomes& outcomes) {
        if (is_first) {
            unplaced.insert(unplaced.end(), outcomes.begin(), outcomes.end());
        } else {
            add(evidence_, outcomes);
        }
    };
    tbb::parallel_pipeline(size_t{2} * tbb::this_task_arena::max_concurrency(),
                           tbb::make_filter<void, size_t>(tbb::filter_mode::serial_in_order, hand_out) &
                               tbb::make_filter<size_t, Outcomes>(tbb::filter_mode::parallel, trace) &
                               tbb::make_filter<Outcomes, void>(tbb::filter_mode::serial_in_order, keep));
    if (is_first) {
        forecast.zones = zones_for(unplaced);
        locate(unplaced, forecast.zones);
        add(evidence_, unplaced);
    }
    infer(forecast, evidence_);
    forecasts_.push_back(std::move(forecast));
    return rays;
}

}  // namespace glimt
