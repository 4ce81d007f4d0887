// The header follows Greg Ward's "Radiance File Formats". stb decodes the pixels.

#include <glimt/image/color_space.h>
#include <glimt/image/orientation.h>
#include <glimt/image/radiance.h>
#include <glimt/image/size.h>
#include <glimt/image/stb.h>

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace glimt {
namespace {

struct RadianceHeader {
    /// What each channel has been multiplied by.
    std::array<double, 3> gain{1, 1, 1};
    std::optional<Chromaticities> chromaticities{};
    bool is_xyz = false;
};

std::string_view take_line(std::string_view& rest, const Location& file) {
    const size_t end = rest.find('\n');
    if (end == std::string_view::npos) throw cut_image(file);
    const std::string_view line = rest.substr(0, end);
    rest.remove_prefix(end + 1);
    return line.substr(0, line.find('\r'));
}

std::istringstream words_of(std::string_view text) {
    std::istringstream words{std::string(text)};
    words.imbue(std::locale::classic());
    return words;
}

/// Parses "NAME=" and `Count` numbers. Empty if the line is anything else.
template <size_t Count>
std::optional<std::array<float, Count>> variable_in(std::string_view line, std::string_view name) {
    if (!line.starts_with(name)) return {};
    std::istringstream words = words_of(line.substr(name.size()));
    std::array<float, Count> numbers{};
    for (float& number : numbers) words >> number;
    return words ? std::optional(numbers) : std::nullopt;
}

RadianceHeader take_header(std::string_view& rest, const Location& file) {
    RadianceHeader header;
    const auto multiply = [&](const std::array<float, 3>& factors) {
        if (std::ranges::min(factors) <= 0) return;  // Some writers put 0 for none.
        for (size_t c = 0; c < 3; ++c) header.gain[c] *= factors[c];
    };
    for (std::string_view line = take_line(rest, file); !line.empty(); line = take_line(rest, file)) {
        if (const auto exposure = variable_in<1>(line, "EXPOSURE="))
            multiply({(*exposure)[0], (*exposure)[0], (*exposure)[0]});
        if (const auto correction = variable_in<3>(line, "COLORCORR=")) multiply(*correction);
        if (const auto primaries = variable_in<8>(line, "PRIMARIES=")) header.chromaticities = primaries;
        if (!line.starts_with("FORMAT=")) continue;
        header.is_xyz = line.find("32-bit_rle_xyze") != std::string_view::npos;
        if (!header.is_xyz && line.find("32-bit_rle_rgbe") == std::string_view::npos) {
            throw Error(file, "the Radiance file holds neither RGBE nor XYZE pixels");
        }
    }
    if (header.is_xyz) {
        constexpr float lumens_per_watt = 179;
        multiply({lumens_per_watt, lumens_per_watt, lumens_per_watt});
        header.chromaticities = xyz_chromaticities;
    }
    return header;
}

}  // namespace

bool is_radiance(std::string_view bytes) { return bytes.starts_with("#?"); }

Image decode_radiance(std::string_view bytes, const Location& file) {
    const RadianceHeader header = take_header(bytes, file);
    std::string outer, inner;
    int64_t lines = 0, length = 0;
    const bool is_read = !(words_of(take_line(bytes, file)) >> outer >> lines >> inner >> length).fail();
    const bool lines_are_columns = outer.ends_with('X');
    const std::string &x = lines_are_columns ? outer : inner, &y = lines_are_columns ? inner : outer;
    if (!is_read || (x != "+X" && x != "-X") || (y != "+Y" && y != "-Y")) {
        throw damaged_image(file, "its header does not end with a size, such as -Y 512 +X 1024");
    }
    checked_pixel_count(length, lines, file);

    Image image = decode_with_stb(
        fmt::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", lines, length).append(bytes), file);
    if (header.gain != RadianceHeader{}.gain) {
        std::vector<float>& values = floats_of(image);
        for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(values[i] / header.gain[i % 3]);
    }
    image.chromaticities = header.chromaticities;
    return upright(std::move(image), {lines_are_columns, x == "-X", y == "+Y"});
}

}  // namespace glimt
