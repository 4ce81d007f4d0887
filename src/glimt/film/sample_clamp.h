#pragma once

#include <glimt/film/film.h>

namespace glimt {

/// Scales down each sample that exceeds the film's `sample_limit`. A sample's light comes in many parts, so it gets a
/// pixel of its own on a small film until its paths have ended.
class SampleClamp {
  public:
    /// For up to `capacity` samples at once.
    SampleClamp(Film& film, uint32_t capacity);

    [[nodiscard]] Film& buffer() { return buffer_; }

    /// The buffer's pixel for a new sample of that pixel of the film.
    [[nodiscard]] uint32_t begin_sample(uint32_t pixel);
    /// Keeps that pixel of the buffer through the next `flush`.
    void keep(uint32_t sample);
    /// Clamps all other samples, and moves them to the film.
    void flush();

  private:
    enum class State : uint8_t { Free, Begun, Kept };

    void move_to_film(uint32_t sample);

    Film& film_;
    Film buffer_;
    std::vector<State> states_;
    std::vector<uint32_t> pixels_, free_;
};

}  // namespace glimt
