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
    /// Where they come from. The last three take a point of the world through `from_world`, and then give its x and y;
    /// its turns round z from +x towards +y, and z; or those turns, and its latitude from 0 at -z to 1 at +z.
    enum class Source : uint8_t { Uv, Planar, Cylindrical, Spherical };

    /// 0 for `Mesh::uvs`, 1 for the first of `Mesh::more_uvs`, and so on.
    uint32_t uv_set = 0;
    /// They are scaled, turned from u towards v by `radians`, and offset.
    Vector2<float> scale{1, 1};
    float radians = 0;
    Vector2<float> offset{0, 0};
    Source source = Source::Uv;
    Frame<double> from_world{};
};

/// v runs up from the bottom of the image.
struct ImageTexture {
    enum class Wrap : uint8_t { Repeat, Clamp, Black, Mirror };
    /// Which values a lookup gives: the colour, or one number three times. Without an alpha channel, alpha is 1.
    enum class Channel : uint8_t { Color, Red, Green, Blue, Alpha, Mean };
    enum class Filter : uint8_t { Bilinear, Nearest };

    std::shared_ptr<const Image> image{};
    /// Whether the colour of an integer image is sRGB-encoded. Alpha and float images are always linear.
    bool srgb = true;
    Channel channel = Channel::Color;
    Wrap wrap_u = Wrap::Repeat, wrap_v = Wrap::Repeat;
    Filter filter = Filter::Bilinear;
    Mapping mapping{};
    /// The colour of an integer image that is not sRGB is raised to this power.
    float gamma = 1;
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

/// 1 where `input`, as a number, is at least `threshold`, and else 0.
struct StepTexture {
    Paint input{};
    float threshold = 0.5f;
};

/// Each channel of `input` plus `shift`, kept from 0 to `high`.
struct ClampTexture {
    Paint input{};
    float shift = 0, high = 1;
};

/// A number to mix by.
struct PatternTexture {
    enum class Kind : uint8_t {
        /// 0 and 1 on unit squares in turn; 0 on the square from (0, 0) to (1, 1).
        Checker,
        /// The same on unit cubes. Of the mapping it uses `from_world` alone.
        SolidChecker,
        /// 1 within discs of radius 0.35, which lie near about half of the points with whole coordinates.
        Dots,
        /// The coordinates themselves.
        U,
        V,
    };

    Kind kind = Kind::Checker;
    Mapping mapping{};
};

/// The size of the cosine between the geometric normal and a unit vector.
struct FacingTexture {
    Vector<float> direction{0, 1, 0};
};

/// Octaves of Perlin's noise, through space. The first has features about one unit wide.
struct NoiseTexture {
    static constexpr int octave_limit = 32;

    enum class Kind : uint8_t {
        /// Their sum, which lies about 0.
        Fbm,
        /// The sum of their sizes.
        Turbulence,
        /// Waves whose height varies ten times as slowly. It has its own octaves and roughness.
        Windy,
        /// A colour: grey-blue veins across y, which the sum displaces by `variation`.
        Marble,
    };

    Kind kind = Kind::Fbm;
    Frame<double> from_world{};
    int octaves = 8;
    /// The weight of each octave beside the one before.
    float roughness = 0.5f;
    float variation = 0.2f;
};

/// A texture names only textures that come before it in the scene.
using Texture = std::variant<ImageTexture, VertexColorTexture, ProductTexture, MixTexture, StepTexture, ClampTexture,
                             PatternTexture, FacingTexture, NoiseTexture>;

/// A texture whose colour c is the shading normal 2c - 1, with x and y times `strength`. x lies along the mesh's
/// tangents, or else along u; y lies along v, and z along the normal.
struct NormalMap {
    uint32_t texture = 0;
    float strength = 1;
};

}  // namespace glimt
