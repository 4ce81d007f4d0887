#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace glimt {

/// The CIE's x and y of red, green, blue and white.
using Chromaticities = std::array<float, 8>;

/// Where a large texture can be decoded again.
struct ImageSource {
    /// For messages, if it has `bytes`.
    std::string path{};
    /// The file's contents, if it is embedded in another or will be gone.
    std::string bytes{};
    /// The file's size and time, as it was read.
    std::string version{};
    int width = 0, height = 0;
    /// Some formats say to ignore these.
    bool heeds_profile = true, heeds_premultiplication = true;
    /// Whether `for_texture` may change it.
    bool has_color_space = false;
};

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
    /// These are for textures: see image/mip_level.h. A texel of level n is the mean of 2^n x 2^n of the file's.
    int level = 0;
    /// Whether that is the mean of their light, and not of their codes.
    bool is_reduced_as_srgb = false;
    /// Null if any level can be made from the image itself.
    std::shared_ptr<const ImageSource> source{};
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
