#include <glimt/image/srgb.h>
#include <glimt/texture/image_view.h>

#include <limits>

namespace glimt {
namespace {

/// A look-up table of `decode(code / largest)` for every value of the integer type `Code`.
template <class Code>
std::shared_ptr<const float> tabulate(auto decode) {
    constexpr size_t largest = std::numeric_limits<Code>::max();
    const auto values = std::make_shared<std::array<float, largest + 1>>();
    for (size_t i = 0; i <= largest; ++i) (*values)[i] = static_cast<float>(decode(static_cast<double>(i) / largest));
    return {values, values->data()};
}

template <class Code>
std::shared_ptr<const float> decoding_for(const ImageTexture& texture) {
    if (texture.channel == ImageTexture::Channel::Alpha || (!texture.srgb && texture.gamma == 1)) {
        static const auto linear = tabulate<Code>([](double value) { return value; });
        return linear;
    }
    if (!texture.srgb) return tabulate<Code>([&](double value) { return power(value, texture.gamma); });
    static const auto srgb = tabulate<Code>(srgb_decode);
    return srgb;
}

int first_channel(ImageTexture::Channel channel, int channels) {
    if (channel == ImageTexture::Channel::Alpha) return channels - 1;
    if (channels < 3) return 0;
    if (channel == ImageTexture::Channel::Green) return 1;
    return channel == ImageTexture::Channel::Blue ? 2 : 0;
}

}  // namespace

ImageView view_of(const ImageTexture& texture) {
    using enum ImageTexture::Channel;
    static constexpr float opaque = 1;

    const Image& image = *texture.image;
    if (texture.channel == Alpha && image.channels % 2 != 0) return {.floats = &opaque};

    const bool has_three = image.channels >= 3 && (texture.channel == Color || texture.channel == Mean);
    ImageView view{.width = image.width,
                   .height = image.height,
                   .texel_stride = static_cast<size_t>(image.channels),
                   .is_color = has_three,
                   .wrap_x = texture.wrap_u,
                   .wrap_y = texture.wrap_v};
    const int first = first_channel(texture.channel, image.channels);
    if (const auto* bytes = std::get_if<std::vector<uint8_t>>(&image.values)) {
        view.bytes = bytes->data() + first;
        view.decoded = decoding_for<uint8_t>(texture);
    } else if (const auto* words = std::get_if<std::vector<uint16_t>>(&image.values)) {
        view.words = words->data() + first;
        view.decoded = decoding_for<uint16_t>(texture);
    } else {
        view.floats = floats_of(image).data() + first;
    }
    return view;
}

}  // namespace glimt
