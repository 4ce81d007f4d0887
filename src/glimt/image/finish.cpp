#include <glimt/image/finish.h>
#include <glimt/math/elementary.h>

#include <tuple>

namespace glimt {
namespace {

/// Replaces each pixel's colour by `change(color, alpha)`. Filters with negative lobes may take alpha past 0 or 1.
Image recolored(Image image, auto change) {
    auto& values = floats_of(image);
    for (size_t i = 0; i < values.size(); i += image.channels) {
        const double alpha = image.channels == 4 ? clamp(values[i + 3], 0.0f, 1.0f) : 1.0f;
        const Rgb<float> color = cast<float>(change(Rgb<double>{values[i], values[i + 1], values[i + 2]}, alpha));
        std::tie(values[i], values[i + 1], values[i + 2]) = std::tie(color.r, color.g, color.b);
    }
    return image;
}

}  // namespace

Image for_display(Image rendering, const Finish& finish) {
    if (finish.tone_map == ToneMap::None && finish.exposure == 0) return rendering;
    const double gain = power(2, finish.exposure);
    return recolored(std::move(rendering), [&](Rgb<double> color, double alpha) {
        const double cover = clamp(max_component(color) * gain, alpha, 1.0);  // A glow may add light and hide nothing.
        return cover > 0 ? tone_mapped(color * (gain / cover), finish.tone_map) * cover : Rgb<double>{};
    });
}

Image over(Image image, Rgb<float> background) {
    if (image.channels != 4) return image;
    image = recolored(std::move(image),
                      [&](Rgb<double> color, double alpha) { return color + cast<double>(background) * (1 - alpha); });
    auto& values = floats_of(image);
    const size_t count = values.size() / 4 * 3;
    for (size_t i = 0; i < count; ++i) values[i] = values[i + i / 3];
    values.resize(count);
    image.channels = 3;
    return image;
}

Image unpremultiplied(Image image) {
    return recolored(std::move(image),
                     [](Rgb<double> color, double alpha) { return color * (alpha > 0 ? 1 / alpha : 0.0); });
}

}  // namespace glimt
