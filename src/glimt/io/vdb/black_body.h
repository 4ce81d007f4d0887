#pragma once

#include <glimt/math/rgb.h>

#include <optional>
#include <vector>

namespace glimt {

/// The colours of `blackbody`, interpolated in a table that is filled as it is used.
class BlackBodyTable {
  public:
    /// With pbrt's peak of 1, or with a luminance of 1.
    enum class Scale : bool { Peak, Luminance };

    explicit BlackBodyTable(Scale scale) : scale_(scale) {}

    [[nodiscard]] Rgb<float> color(double kelvin);

  private:
    [[nodiscard]] Rgb<float> entry(size_t index);

    Scale scale_;
    std::vector<std::optional<Rgb<float>>> entries_;
};

}  // namespace glimt
