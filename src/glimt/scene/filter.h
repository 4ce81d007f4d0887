#pragma once

#include <cstdint>

namespace glimt {

/// How a pixel weighs the image about its centre, alike in x and y.
struct Filter {
    enum class Kind : uint8_t { Box, Tent, Gaussian };

    Kind kind = Kind::Gaussian;
    /// In pixels.
    float radius = 1.5f;
    float deviation = 0.5f;
};

/// The filter of that kind at its usual size.
constexpr Filter standard_filter(Filter::Kind kind) {
    if (kind == Filter::Kind::Gaussian) return {};
    return {.kind = kind, .radius = kind == Filter::Kind::Box ? 0.5f : 1.0f};
}

}  // namespace glimt
