#pragma once

#include <glimt/film/film.h>

namespace glimt {

/// Holds each sample to the film's `sample_limit`. A sample's light comes in many parts, so it is gathered in a pixel
/// of a small film, the slate, until its paths have ended.
class Limiter {
  public:
    /// For up to `capacity` samples at once.
    Limiter(Film& film, uint32_t capacity);

    [[nodiscard]] Film& slate() { return slate_; }

    /// The slate's cell for a new sample of a cell of the film's first layer.
    [[nodiscard]] uint32_t open(uint32_t cell);
    /// Keeps the sample that this cell of the slate belongs to open past the next `settle`.
    void keep(uint32_t cell);
    /// Moves all other samples to the film.
    void settle();

  private:
    enum class State : uint8_t { Free, Open, Kept };

    Film& film_;
    Film slate_;
    std::vector<State> states_;
    std::vector<uint32_t> targets_, free_;
};

}  // namespace glimt
