#pragma once

#include <glimt/image/image.h>
#include <glimt/math/rgb.h>
#include <glimt/math/vector.h>

#include <memory>
#include <optional>
#include <string>
#include <variant>

namespace glimt {

/// An image, filtered bilinearly at `uv * scale + offset`.
struct Texture {
    enum class Wrap : uint8_t { Repeat, Clamp, Black };
    /// Which values a lookup gives: the colour, or the alpha channel three times (1 if there is none).
    enum class Channel : uint8_t { Color, Alpha };

    std::shared_ptr<const Image> image{};
    /// Whether the colour of an 8-bit image is sRGB-encoded. Alpha and float images are always linear.
    bool srgb = true;
    Channel channel = Channel::Color;
    Wrap wrap = Wrap::Repeat;
    Vector2<float> scale{1, 1};
    Vector2<float> offset{0, 0};
};

/// A colour that may vary over a surface: `value` times the texture, if any. As a number, the mean of its channels.
struct Paint {
    Rgb<float> value{};
    /// An index into `Scene::textures`.
    std::optional<uint32_t> texture{};
};

/// GGX widths along the surface's u and v directions. Below 0.001 in both, the surface is smooth.
struct Alpha {
    float u = 0, v = 0;
};

/// Lambertian reflection, and transmission to the other side.
struct DiffuseSurface {
    Paint reflectance{grey(0.5f)};
    Paint transmittance{};
};

/// A metal's complex index of refraction.
struct ComplexIor {
    Rgb<float> eta{}, k{};
};

struct ConductorSurface {
    /// The head-on reflectance. It is ignored if `ior` is given.
    Paint reflectance{grey(0.9f)};
    /// Whether the reflectance rises with angle as for an index of 1 + ik (pbrt), not by Schlick's formula.
    bool exact_fresnel = false;
    std::optional<ComplexIor> ior{};
    Alpha alpha{};
};

/// The boundary of a clear solid, whose front faces out.
struct DielectricSurface {
    float ior = 1.5f;
    Alpha alpha{};
    /// Whether it refracts against the solid that it lies in (ice in water), not always against air.
    bool nests = true;
    /// Where solids overlap, the one of highest priority fills the space; among equals, the one that a path entered
    /// last.
    int priority = 0;
};

/// A diffuse base under a clear coat.
struct CoatedSurface {
    Paint reflectance{grey(0.5f)};
    float ior = 1.5f;
    Alpha alpha{};
    /// Light that crosses the coat head on is dimmed by exp(-optical_depth).
    float optical_depth = 0;
    /// The most times that light bounces on the base; no limit if empty.
    std::optional<int> base_bounces{};
};

struct Material {
    std::string name{};
    std::variant<DiffuseSurface, ConductorSurface, DielectricSurface, CoatedSurface> surface{};
    /// Puts back the light that single-scatter GGX and shading normals lose. Off where a format prescribes the loss.
    bool conserves_energy = true;
    /// The radiance of the front side.
    Paint emission{};
    bool emits_on_both_sides = false;
    /// The chance that a ray meets the surface at all.
    Paint opacity{grey(1.0f)};
    /// Height along the normal in scene units, for bump mapping. Only its texture has any effect.
    Paint height{};
};

inline bool emits(const Material& material) { return max_component(material.emission.value) > 0; }

/// Whether some rays pass through it untouched.
inline bool is_masked(const Material& material) { return material.opacity.texture || mean(material.opacity.value) < 1; }

}  // namespace glimt
