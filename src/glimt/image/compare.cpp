#include <glimt/image/compare.h>
#include <glimt/image/false_color.h>
#include <glimt/image/flip.h>
#include <glimt/image/srgb.h>

namespace glimt {
namespace {

bool has_floats(const Image& image) { return std::holds_alternative<std::vector<float>>(image.values); }

Image premultiplied_rgba(const Image& image) {
    std::vector<float> rgba;
    const auto convert = [&]<class T>(const std::vector<T>& values) {
        const double full = has_floats(image) ? 1 : std::numeric_limits<T>::max();
        for (size_t at = 0; at < values.size(); at += image.channels) {
            const double alpha = image.channels % 2 == 0 ? values[at + image.channels - 1] / full : 1;
            for (size_t c = 0; c < 3; ++c) {
                const double value = values[at + (image.channels < 3 ? 0 : c)] / full;
                rgba.push_back(static_cast<float>(has_floats(image) ? value : srgb_decode(value) * alpha));
            }
            rgba.push_back(static_cast<float>(alpha));
        }
    };
    std::visit(convert, image.values);
    return {image.width, image.height, 4, std::move(rgba)};
}

}  // namespace

Comparison compare(const Image& test, const Image& reference) {
    const Image a = premultiplied_rgba(test), b = premultiplied_rgba(reference);
    const auto pixels = static_cast<double>(pixel_count(test));
    Comparison result;
    for (size_t i = 0; i < floats_of(a).size(); ++i) {
        const double expected = floats_of(b)[i], difference = floats_of(a)[i] - expected;
        result.max_difference = max(result.max_difference, abs(difference));
        if (i % 4 != 3) result.rel_mse += square(difference) / (square(expected) + 0.01);
    }
    result.rel_mse /= 3 * pixels;

    const auto flip = has_floats(test) || has_floats(reference) ? flip_hdr : flip_ldr;
    const Image errors = flip(over(a, {}), over(b, {}));
    std::vector<float> colors;
    for (const float error : floats_of(errors)) {
        const auto [red, green, blue] = heat(error);
        colors.insert(colors.end(), {red, green, blue});
        result.flip += error / pixels;
    }
    result.heat_map = {test.width, test.height, 3, std::move(colors)};
    return result;
}

}  // namespace glimt
