#include <glimt/image/srgb.h>
#include <glimt/texture/image_view.h>

#include <array>

namespace glimt {
namespace {

std::array<float, 256> tabulate(double (*decode)(double)) {
    std::array<float, 256> values{};
    for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(decode(static_cast<double>(i) / 255));
    return values;
}

}  // namespace

ImageView view_of(const ImageTexture& texture) {
    static const auto srgb_values = tabulate(srgb_decode);
    static const auto linear_values = tabulate([](double value) { return value; });
    static constexpr float opaque = 1;

    const Image& image = *texture.image;
    const bool wants_alpha = texture.channel == ImageTexture::Channel::Alpha;
    if (wants_alpha && image.channels % 2 != 0) return {.floats = &opaque};

    ImageView view{.byte_values = texture.srgb && !wants_alpha ? srgb_values.data() : linear_values.data(),
                   .width = image.width,
                   .height = image.height,
                   .texel_stride = static_cast<size_t>(image.channels),
                   .channel_stride = image.channels >= 3 && !wants_alpha ? 1U : 0U,
                   .wrap_x = texture.wrap_u,
                   .wrap_y = texture.wrap_v,
                   .scale = texture.mapping.scale,
                   .offset = texture.mapping.offset};
    const int first_channel = wants_alpha ? image.channels - 1 : 0;
    if (const auto* bytes = std::get_if<std::vector<uint8_t>>(&image.values)) {
        view.bytes = bytes->data() + first_channel;
    } else {
        view.floats = std::get<std::vector<float>>(image.values).data() + first_channel;
    }
    return view;
}

}  // namespace glimt
