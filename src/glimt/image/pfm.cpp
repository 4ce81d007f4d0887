#include <glimt/image/pfm.h>
#include <glimt/image/size.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

namespace glimt {
namespace {

constexpr bool little_endian = std::endian::native == std::endian::little;

constexpr std::string_view white_space = " \t\r\n";

bool is_blank(std::string_view text) { return text.find_first_not_of(white_space) == std::string_view::npos; }

/// Takes white space and a number off the front of `rest`.
template <class T>
T take_number(std::string_view& rest, const Location& file) {
    rest.remove_prefix(std::min(rest.find_first_not_of(white_space), rest.size()));
    T number{};
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
    if (error != std::errc{}) throw Error(file, "the PFM header does not give a width, a height and a scale");
    rest.remove_prefix(static_cast<size_t>(end - rest.data()));
    return number;
}

float load_float(std::string_view bytes, bool swapped) {
    std::array<char, sizeof(float)> word{};
    bytes.copy(word.data(), word.size());
    if (swapped) std::ranges::reverse(word);
    return std::bit_cast<float>(word);
}

}  // namespace

bool is_pfm(std::string_view bytes) { return bytes.starts_with("PF") || bytes.starts_with("Pf"); }

Image decode_pfm(std::string_view bytes, const Location& file) {
    const int channels = bytes.starts_with("PF") ? 3 : 1;
    std::string_view rest = bytes.substr(2);
    const auto width = take_number<int64_t>(rest, file);
    const auto height = take_number<int64_t>(rest, file);
    const auto scale = take_number<float>(rest, file);
    if (scale == 0) throw Error(file, "the PFM header's scale is 0, which gives no byte order");

    const size_t count = checked_pixel_count(width, height, file) * channels;
    if (rest.size() <= count * sizeof(float)) throw cut_image(file);
    // One white-space byte should end the header. Pixel bytes can look like more, so the file's length decides.
    const std::string_view spare = rest.substr(0, rest.size() - count * sizeof(float));
    const size_t line_end = spare.find('\n');
    rest.remove_prefix(line_end < spare.size() && is_blank(spare.substr(0, line_end)) ? line_end + 1 : 1);
    if (!is_blank(rest.substr(count * sizeof(float))))
        throw Error(file, "the PFM image has more pixels than its header says");

    const bool swapped = (scale < 0) != little_endian;
    const auto row = static_cast<size_t>(width * channels);
    std::vector<float> values(count);
    for (size_t end = count; end > 0; end -= row) {  // The file's rows run from the bottom.
        for (size_t i = end - row; i < end; ++i) {
            values[i] = load_float(rest, swapped) * std::abs(scale);
            rest.remove_prefix(sizeof(float));
        }
    }
    return {static_cast<int>(width), static_cast<int>(height), channels, std::move(values)};
}

std::string encode_pfm(const Image& image, const Mark& mark) {
    const auto& values = floats_of(image);
    const std::string digits = image.channels == 3 ? to_pfm_digits(mark) : "";  // Pillow refuses a long scale in grey.
    std::string bytes = fmt::format("{}\n{} {}\n{}{}\n", image.channels == 3 ? "PF" : "Pf", image.width, image.height,
                                    little_endian ? "-1.0" : "1.0", digits);
    const size_t row = static_cast<size_t>(image.width) * image.channels;
    for (size_t end = values.size(); end > 0; end -= row) {
        bytes.append(reinterpret_cast<const char*>(&values[end - row]), row * sizeof(float));
    }
    return bytes;
}

}  // namespace glimt
