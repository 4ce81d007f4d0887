#include <glimt/io/obj/maps.h>
#include <glimt/io/udim.h>

#include <tbb/parallel_for.h>

#include <algorithm>
#include <utility>

namespace glimt::obj {
namespace {

using Channel = ImageTexture::Channel;

/// As it is stored, from 0 to 1 in an integer image.
float stored_value(const Image& image, size_t pixel, int channel) {
    return std::visit(
        [&]<class T>(const std::vector<T>& values) {
            const auto value = static_cast<float>(values[pixel * image.channels + channel]);
            return std::is_integral_v<T> ? value / static_cast<float>(std::numeric_limits<T>::max()) : value;
        },
        image.values);
}

float height_at(const Image& image, size_t pixel, Channel channel) {
    const auto value = [&](int i) { return stored_value(image, pixel, i); };
    if (channel == Channel::Alpha) return image.channels % 2 == 0 ? value(image.channels - 1) : 1;
    if (image.channels < 3) return value(0);
    if (channel == Channel::Color) return (value(0) + value(1) + value(2)) / 3;
    return value(static_cast<int>(channel) - static_cast<int>(Channel::Red));
}

/// Guesses whether it is a normal map: most pixels are more blue than red or green. Black pixels are ignored.
bool holds_normals(const Image& image) {
    constexpr size_t samples = 1021;
    if (image.channels < 3) return false;
    int votes = 0;
    for (size_t i = 0; i < samples; ++i) {
        const size_t pixel = i * image.width * image.height / samples;
        const auto value = [&](int channel) { return stored_value(image, pixel, channel); };
        const float others = min(value(0), value(1));
        if (value(2) > 0.6f && value(2) > others + 0.15f) {
            ++votes;
        } else if (max(value(2), others) > 0.02f) {
            --votes;
        }
    }
    return votes > 0;
}

/// Converts a height map to a normal map. White is `height` image widths above black.
Image normals_of_heights(const ImageTexture& map, float height) {
    const Image& image = *map.image;
    const auto within = [&](int i, int size) {
        return map.wrap_u == ImageTexture::Wrap::Clamp ? std::clamp(i, 0, size - 1) : (i + size) % size;
    };
    const auto at = [&](int x, int y) {
        const size_t pixel = static_cast<size_t>(within(y, image.height)) * image.width + within(x, image.width);
        return height_at(image, pixel, map.channel);
    };
    const float per_difference = height * static_cast<float>(image.width) / 2;
    std::vector<uint8_t> bytes(size_t{3} * image.width * image.height);
    tbb::parallel_for(0, image.height, [&](int y) {
        for (int x = 0; x < image.width; ++x) {
            // Rows run down, and v runs up.
            const Vector<float> tilted{(at(x - 1, y) - at(x + 1, y)) * per_difference,
                                       (at(x, y + 1) - at(x, y - 1)) * per_difference, 1};
            const Vector<float> normal = direction_of(tilted, {0, 0, 1});
            for (int axis = 0; axis < 3; ++axis) {
                bytes[3 * (static_cast<size_t>(y) * image.width + x) + axis] =
                    static_cast<uint8_t>(component(normal, axis) * 127.5f + 128);
            }
        }
    });
    return {.width = image.width, .height = image.height, .channels = 3, .values = std::move(bytes)};
}

/// What -imfchan chooses: 'm' is the matte, 'l' the luminance.
std::optional<Channel> channel_of(char letter) {
    constexpr std::array channels{Channel::Red, Channel::Green, Channel::Blue, Channel::Alpha, Channel::Color};
    const size_t index = std::string_view("rgbml").find(letter);
    return index < channels.size() ? std::optional(channels[index]) : std::nullopt;
}

Vector2<float> pair_of(std::span<const double, 3> values) {
    return {static_cast<float>(values[0]), static_cast<float>(values[1])};
}

}  // namespace

std::optional<Map> Maps::find(const Reference& file, const tinyobj::texture_option_t& options, Kind kind) {
    const bool is_srgb = kind == Kind::Color && options.colorspace != "linear";
    const auto wrap = options.clamp ? ImageTexture::Wrap::Clamp : ImageTexture::Wrap::Repeat;
    Map map{{},
            static_cast<float>(options.brightness),
            static_cast<float>(options.contrast),
            static_cast<float>(options.bump_multiplier)};
    for (const auto& [number, loaded] : is_udim(file.name)
                                            ? files_.tiles(file.name, file.location, is_srgb)
                                            : std::map{std::pair(0, files_.image(file.name, file.location, is_srgb))}) {
        if (loaded.failure) {
            Scene& scene = builder_.scene;
            scene.missing.push_back(
                {.message = *loaded.failure, .material = static_cast<uint32_t>(scene.materials.size())});
            return std::nullopt;
        }
        ImageTexture& texture =
            map.tiles[number] = {.image = loaded.image, .srgb = is_srgb, .wrap_u = wrap, .wrap_v = wrap};
        texture.mapping.scale = pair_of(options.scale);
        texture.mapping.offset = pair_of(options.origin_offset);
        if (kind == Kind::Mask) texture = as_mask(texture);
        if (kind != Kind::Color) texture.channel = channel_of(options.imfchan).value_or(texture.channel);
        builder_.convert_image(texture, texture.srgb || (kind == Kind::Color && loaded.image->chromaticities));
    }
    return map;
}

uint32_t Maps::add(const Map& map) {
    return builder_.add_texture(map.tiles.contains(0) ? Texture(map.tiles.at(0)) : add_tiles(map.tiles, builder_));
}

ShaderParam Maps::param(Rgb<float> value, const Map& map) {
    const uint32_t texture = add(map);
    if (map.base == 0 && map.gain >= 0 && map.gain <= 1) return {value * map.gain, texture};
    return {value, builder_.add_texture(ClampTexture{.input = {grey(map.gain), texture}, .shift = map.base})};
}

NormalMap Maps::normals(Map map) {
    for (auto& [number, texture] : map.tiles) texture.channel = Channel::Color;
    return {add(map), map.strength};
}

NormalMap Maps::bumps(Map map) {
    // MTL gives bump heights no unit. Making them relative to the map's width keeps the slopes at any scale.
    constexpr float bump_height = 0.005f;
    const ImageTexture& first = map.tiles.begin()->second;
    if (first.channel == Channel::Color && holds_normals(*first.image)) return normals(map);
    const float height = bump_height * map.gain * std::exchange(map.strength, 1);
    for (auto& [number, texture] : map.tiles) {
        auto& image = normals_of_heights_[{texture.image.get(), texture.channel, texture.wrap_u, height}];
        if (!image) {
            texture.image = whole_image(texture);
            image = std::make_shared<const Image>(normals_of_heights(texture, height));
        }
        texture.image = image;
    }
    return normals(map);
}

}  // namespace glimt::obj
