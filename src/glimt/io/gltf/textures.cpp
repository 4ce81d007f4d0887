#include <glimt/image/read.h>
#include <glimt/io/gltf/parallel.h>
#include <glimt/io/gltf/textures.h>
#include <glimt/io/gltf/uri.h>

#include <fmt/core.h>

namespace glimt::gltf {
namespace {

ImageTexture::Wrap read_wrap(const Field& mode) {
    constexpr size_t repeat = 10497, clamp_to_edge = 33071, mirrored_repeat = 33648;
    const size_t code = mode.whole_or(repeat);
    if (code == clamp_to_edge) return ImageTexture::Wrap::Clamp;
    if (code == mirrored_repeat) return ImageTexture::Wrap::Mirror;
    if (code != repeat) mode.warn(fmt::format("is {}, which is no way of wrapping: the texture repeats", code));
    return ImageTexture::Wrap::Repeat;
}

/// Only magnification matters: a pixel's samples do the minifying.
ImageTexture::Filter read_filter(const Field& sampler) {
    constexpr size_t nearest = 9728;
    return sampler["magFilter"].whole_or(0) == nearest ? ImageTexture::Filter::Nearest : ImageTexture::Filter::Bilinear;
}

ImageTexture::Channel channel_of(Use use) {
    switch (use) {
        case Use::Red:
            return ImageTexture::Channel::Red;
        case Use::Green:
            return ImageTexture::Channel::Green;
        case Use::Blue:
            return ImageTexture::Channel::Blue;
        case Use::Alpha:
            return ImageTexture::Channel::Alpha;
        default:
            return ImageTexture::Channel::Color;
    }
}

}  // namespace

Mapping read_mapping(const Field& info) {
    constexpr size_t set_limit = 32;
    const Field transform = info.extension("KHR_texture_transform");
    const Field set = transform["texCoord"].otherwise(info["texCoord"]);
    if (set.whole_or(0) >= set_limit) set.fail(fmt::format("is {}, but the limit is {} sets", set.whole(), set_limit));
    const auto scale = transform["scale"].numbers_or<2>({1, 1}), offset = transform["offset"].numbers_or<2>({0, 0});
    const double radians = transform["rotation"].number_or(0);
    // With 1 - v for v on both sides, the scale and the turn stay as they are and only the offset changes.
    const SinCos<double> turn = sin_cos(radians);
    return {.uv_set = static_cast<uint32_t>(set.whole_or(0)),
            .scale = {static_cast<float>(scale[0]), static_cast<float>(scale[1])},
            .radians = static_cast<float>(radians),
            .offset = {static_cast<float>(offset[0] + turn.sin * scale[1]),
                       static_cast<float>(1 - offset[1] - turn.cos * scale[1])}};
}

std::optional<uint32_t> Textures::add(const Field& info, Use use) {
    if (!info) return std::nullopt;
    const Field texture = info["index"].item_of("textures");
    const Field source = texture.extension("EXT_texture_webp")["source"].otherwise(texture["source"]);
    if (!source) {
        texture.warn("has no PNG, JPEG or WebP image, and is left out");
        return std::nullopt;
    }
    const Field image = source.item_of("images");
    if (!images_.contains(image)) images_[image] = find(image);
    if (!images_[image]) return std::nullopt;
    const Field sampler = texture["sampler"] ? texture["sampler"].item_of("samplers") : texture.nothing();
    return builder_.add_texture(ImageTexture{.image = images_[image],
                                             .srgb = use == Use::Color,
                                             .channel = channel_of(use),
                                             .wrap_u = read_wrap(sampler["wrapS"]),
                                             .wrap_v = read_wrap(sampler["wrapT"]),
                                             .filter = read_filter(sampler),
                                             .mapping = read_mapping(info)});
}

std::shared_ptr<const Image> Textures::find(const Field& image) {
    if (const Field view = image["bufferView"]) {
        encoded_.push_back({.field = image, .view = buffers_.view(view.item_of("bufferViews"))});
    } else if (is_data_uri(image["uri"])) {
        encoded_.push_back({.field = image});
    } else {
        return find_in_file(image);
    }
    return encoded_.back().image;
}

std::shared_ptr<const Image> Textures::find_in_file(const Field& image) {
    const std::optional<std::filesystem::path> path = file_of(image["uri"], "texture", image.warnings());
    if (!path) return nullptr;
    std::shared_ptr<const Image>& known = files_[identity_of(*path)];
    if (!known) {
        builder_.scene.sources.push_back(path->string());
        encoded_.push_back({.field = image, .path = *path});
        known = encoded_.back().image;
    }
    return known;
}

Image Textures::decode(const Encoded& encoded) {
    if (!encoded.path.empty()) return read_image(encoded.path);
    const std::string bytes = encoded.field["bufferView"] ? std::string(encoded.view) : data_of(encoded.field["uri"]);
    try {
        return decode_image(bytes, encoded.field.location());
    } catch (const Error& error) {
        encoded.field.fail("cannot be read: " + error.message().cause, error.message().fix);
    }
}

void Textures::decode_images() {
    in_parallel(encoded_.size(), [&](size_t i) { *encoded_[i].image = decode(encoded_[i]); });
    encoded_.clear();
}

}  // namespace glimt::gltf
