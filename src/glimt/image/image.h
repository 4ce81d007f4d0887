#pragma once

#include <cstdint>
#include <variant>
#include <vector>

namespace glimt {

/// Pixels in rows from the top, channels interleaved: grey, grey and alpha, RGB or RGBA.
/// Integers are kept as the file has them, since only their user knows whether they are sRGB; floats are linear.
struct Image {
    int width = 0;
    int height = 0;
    int channels = 3;
    std::variant<std::vector<uint8_t>, std::vector<float>, std::vector<uint16_t>> values{};
};

}  // namespace glimt
