#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace glimt {

/// The CIE's x and y of red, green, blue and white.
using Chromaticities = std::array<float, 8>;

/// Pixels in rows from the top, channels interleaved: grey, grey and alpha, RGB or RGBA.
/// Integers are kept as the file has them, since only their user knows whether they are sRGB; floats are linear.
/// 32-bit integers are ids, which only the layers of an EXR file give.
struct Image {
    int width = 0;
    int height = 0;
    int channels = 3;
    std::variant<std::vector<uint8_t>, std::vector<float>, std::vector<uint16_t>, std::vector<uint32_t>> values{};
    /// Colour metadata from the file (see color_space.h). The first two are for floats, and the ICC profile for
    /// integers.
    bool is_premultiplied = false;
    std::optional<Chromaticities> chromaticities{};
    std::string icc_profile{};
};

inline std::vector<float>& floats_of(Image& image) { return std::get<std::vector<float>>(image.values); }
inline const std::vector<float>& floats_of(const Image& image) { return std::get<std::vector<float>>(image.values); }
inline size_t pixel_count(const Image& image) { return static_cast<size_t>(image.width) * image.height; }

/// Calls `visit(other)` for each pixel within `radius` rows and columns of one.
void for_each_near(const Image& image, size_t pixel, int radius, auto visit) {
    const int x = static_cast<int>(pixel % image.width), y = static_cast<int>(pixel / image.width);
    for (int row = std::max(y - radius, 0); row <= std::min(y + radius, image.height - 1); ++row) {
        for (int column = std::max(x - radius, 0); column <= std::min(x + radius, image.width - 1); ++column) {
            visit(static_cast<size_t>(row) * image.width + column);
        }
    }
}

}  // namespace glimt
