#include <glimt/film/sample_clamp.h>

#include <numeric>
#include <utility>

namespace glimt {

SampleClamp::SampleClamp(Film& film, uint32_t capacity)
    : film_(film), buffer_(film_like(film, capacity)), states_(capacity), pixels_(capacity), free_(capacity) {
    std::iota(free_.begin(), free_.end(), 0);
}

uint32_t SampleClamp::begin_sample(uint32_t pixel) {
    const uint32_t sample = free_.back();
    free_.pop_back();
    states_[sample] = State::Begun;
    pixels_[sample] = pixel;
    return sample;
}

void SampleClamp::keep(uint32_t sample) { states_[sample] = State::Kept; }

void SampleClamp::flush() {
    for (uint32_t sample = 0; sample < states_.size(); ++sample) {
        const State state = std::exchange(states_[sample], states_[sample] == State::Kept ? State::Begun : State::Free);
        if (state != State::Begun) continue;
        move_to_film(sample);
        free_.push_back(sample);
    }
}

void SampleClamp::move_to_film(uint32_t sample) {
    const double limit = film_.format.sample_limit * film_.units_per_radiance;
    const uint32_t from = sample * film_.sums_per_pixel, to = pixels_[sample] * film_.sums_per_pixel;
    double most = 0;  // Of the last colour, which its passes follow.
    for (const FilmChannel& channel : film_.channels) {
        if (channel.kind == FilmChannel::Kind::Color) {
            const auto at = [&](uint32_t c) { return to_double(buffer_.sums[from + channel.offset + c]); };
            most = max_component(to_world(film_.format.limited_channels, Vector<double>{at(0), at(1), at(2)}));
        }
        for (uint32_t i = channel.offset; i < channel.offset + channel.size; ++i) {
            FixedSums::Sum value = buffer_.sums.take(from + i);
            if (channel.kind != FilmChannel::Kind::Weight && most > limit) {
                value = static_cast<FixedSums::Sum>(to_double(value) * (limit / most));
            }
            film_.sums.set(to + i, film_.sums[to + i] + value);
        }
    }
}

}  // namespace glimt
