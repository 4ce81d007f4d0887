#include <glimt/film/limiter.h>

#include <numeric>
#include <utility>

namespace glimt {

Limiter::Limiter(Film& film, uint32_t capacity)
    : film_(film), slate_(slate_for(film, capacity)), states_(capacity), targets_(capacity), free_(capacity) {
    std::iota(free_.begin(), free_.end(), 0);
}

uint32_t Limiter::open(uint32_t cell) {
    const uint32_t slot = free_.back();
    free_.pop_back();
    states_[slot] = State::Open;
    targets_[slot] = cell;
    return slot;
}

void Limiter::keep(uint32_t cell) { states_[cell % slate_.layer_size] = State::Kept; }

void Limiter::settle() {
    const double limit = film_.format.sample_limit * film_.units_per_radiance;
    for (uint32_t slot = 0; slot < slate_.layer_size; ++slot) {
        const State state = std::exchange(states_[slot], states_[slot] == State::Kept ? State::Open : State::Free);
        if (state != State::Open) continue;
        free_.push_back(slot);
        for (size_t i = 0; i < layer_count; ++i) {
            const auto layer = static_cast<Layer>(i);
            if (!has(slate_, layer)) continue;
            const Film::Cell sample = std::exchange(slate_.sums[start_of(slate_, layer) + slot], {});
            const Vector<double> color{static_cast<double>(sample[0]), static_cast<double>(sample[1]),
                                       static_cast<double>(sample[2])};
            const double most = max_component(to_world(film_.format.limited_channels, color));
            const bool is_limited = most > limit && layer != Layer::Coverage && layer < Layer::Albedo;
            Film::Cell& sum = film_.sums[start_of(film_, layer) + targets_[slot]];
            for (size_t c = 0; c < 3; ++c) {
                sum[c] +=
                    is_limited ? static_cast<Film::Fixed>(static_cast<double>(sample[c]) * (limit / most)) : sample[c];
            }
        }
    }
}

}  // namespace glimt
