#pragma once

#include <glimt/image/image.h>
#include <glimt/math/frame.h>
#include <glimt/math/rgb.h>

#include <memory>
#include <optional>
#include <variant>

namespace glimt {

/// A colour that may vary over a surface: `value` times the texture, if any. As a number, the mean of its channels.
struct Paint {
    Rgb<float> value{};
    /// An index into `Scene::textures`.
    std::optional<uint32_t> texture{};
};

/// Gives a point of a surface its two coordinates in a texture.
struct Mapping {
    /// 0 for `Mesh::uvs`, 1 for the first of `Mesh::more_uvs`, and so on.
    uint32_t uv_set = 0;
    /// They are scaled, turned from u towards v by `radians`, and offset.
    Vector2<float> scale{1, 1};
    float radians = 0;
    Vector2<float> offset{0, 0};
};

/// v runs up from the bottom of the image.
struct ImageTexture {
    enum class Wrap : uint8_t { Repeat, Clamp, Black, Mirror };
    /// Which values a lookup gives: the colour, or one channel three times. Without an alpha channel, alpha is 1.
    enum class Channel : uint8_t { Color, Red, Green, Blue, Alpha };
    enum class Filter : uint8_t { Bilinear, Nearest };

    std::shared_ptr<const Image> image{};
    /// Whether the colour of an integer image is sRGB-encoded. Alpha and float images are always linear.
    bool srgb = true;
    Channel channel = Channel::Color;
    Wrap wrap_u = Wrap::Repeat, wrap_v = Wrap::Repeat;
    Filter filter = Filter::Bilinear;
    Mapping mapping{};
};

/// `Mesh::colors`, or their alpha three times. It is white on a shape that has none.
struct VertexColorTexture {
    bool is_alpha = false;
};

struct ProductTexture {
    Paint first{}, second{};
};

/// `first` where `amount` is 0, and `second` where it is 1.
struct MixTexture {
    Paint first{}, second{}, amount{};
};

/// A texture names only textures that come before it in the scene.
using Texture = std::variant<ImageTexture, VertexColorTexture, ProductTexture, MixTexture>;

/// A texture whose colour c is the shading normal 2c - 1, with x and y times `strength`. x lies along the mesh's
/// tangents, or else along u; y lies along v, and z along the normal.
struct NormalMap {
    uint32_t texture = 0;
    float strength = 1;
};

}  // namespace glimt
