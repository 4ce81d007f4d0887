#pragma once

#include <glimt/scene/medium.h>
#include <glimt/scene/texture.h>

#include <optional>
#include <string>
#include <variant>

namespace glimt {

/// GGX widths along the surface's u and v directions. Below 0.001 in both, the surface is smooth.
struct Alpha {
    /// What a texture's value, held to 0 or more, goes through to become a factor of a width.
    enum class Remap : uint8_t { None, Square, Root };

    float u = 0, v = 0;
    std::optional<uint32_t> u_texture{}, v_texture{};
    Remap remap = Remap::None;
};

/// Lambertian reflection, and transmission to the other side.
struct DiffuseSurface {
    Paint reflectance{grey(0.5f)};
    Paint transmittance{};
};

/// A metal's complex index of refraction.
struct ComplexIor {
    Paint eta{}, k{};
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
    /// Where solids overlap, the one of highest priority fills the space; among equals, the one of least volume.
    int priority = 0;
    /// A smooth pane with both of its faces, which light crosses unbent. It ignores `alpha` and bounds no solid.
    bool is_thin = false;
    /// The colour of the light that crosses a pane.
    Paint tint{grey(1.0f)};
};

/// A diffuse or metal base under a coat.
struct CoatedSurface {
    Paint reflectance{grey(0.5f)};
    float ior = 1.5f;
    Alpha alpha{};
    /// Light that crosses the coat head on is dimmed by exp(-optical_depth).
    Paint optical_depth{};
    /// The share of that light which is scattered within the coat, and the mean cosine by which it is turned.
    Paint haze{}, haze_asymmetry{};
    /// The most times that light scatters after entering the coat, on the base, in the haze or at the top; no limit if
    /// empty.
    std::optional<int> steps{};
    /// The base, in place of `reflectance`. Its index is given against air. With a metal, haze or a textured depth, the
    /// light that single bounces lose is never put back.
    std::optional<ConductorSurface> metal{};
    /// Whether sampled lights are as bright under a rough coat as in pbrt-v4. Its walk weighs the two ways of leaving
    /// the coat by densities over different directions, so the weights add up to more than 1.
    bool overlit = false;
};

/// glTF 2.0's metallic-roughness material and its extensions, with their meanings and defaults.
struct PrincipledSurface {
    Paint base_color{grey(1.0f)}, metallic{grey(1.0f)}, roughness{grey(1.0f)};
    /// 0 stands for an infinite index, with which `specular_color` is the head-on reflectance.
    float ior = 1.5f;
    Paint specular{grey(1.0f)}, specular_color{grey(1.0f)};
    Paint transmission{};
    /// Whether it bounds a solid, and so refracts, or is a thin wall.
    bool is_solid = false;
    Paint clearcoat{}, clearcoat_roughness{};
    std::optional<NormalMap> clearcoat_normal{};
    Paint sheen_color{}, sheen_roughness{};
    /// Its direction is turned from the tangent towards the bitangent by `anisotropy_radians`.
    float anisotropy = 0, anisotropy_radians = 0;
    /// Red and green hold a direction, as in a normal map, and blue scales the strength.
    std::optional<uint32_t> anisotropy_texture{};
};

/// Each ray meets one of two materials that come earlier in the scene: the second with the chance `amount`. They give
/// their surfaces, bumps and normal maps, and the mix gives the rest.
struct MixSurface {
    uint32_t first = 0, second = 0;
    Paint amount{grey(0.5f)};
};

/// Only the boundary of a medium: light crosses it unchanged.
struct InterfaceSurface {};

using SurfaceModel = std::variant<DiffuseSurface, ConductorSurface, DielectricSurface, CoatedSurface, PrincipledSurface,
                                  MixSurface, InterfaceSurface>;

struct Material {
    std::string name{};
    SurfaceModel surface{};
    /// Puts back the light that single-scatter GGX and shading normals lose. Off where a format prescribes the loss.
    bool conserves_energy = true;
    /// The radiance of the front side.
    Paint emission{};
    bool emits_on_both_sides = false;
    /// Whether `emission` is only a colour to show, to the camera and in mirrors and glass, which lights nothing.
    bool is_unlit = false;
    /// The chance that a ray meets the surface at all.
    Paint opacity{grey(1.0f)};
    /// Height along the normal in scene units, for bump mapping. Only its texture has any effect.
    Paint height{};
    std::optional<NormalMap> normal_map{};
    /// Whether it is single-sided: the camera sees through its back, also through glass and in mirrors.
    bool hides_back = false;
    /// The medium that fills a closed shape, as an index into `Scene::media`. Solids may lie within each other.
    std::optional<uint32_t> filling{};
    /// The media on its two sides, stated outright. It overrules `filling`.
    std::optional<MediumBoundary> boundary{};
    /// Whether it lights the scene in full although its opacity is 0, so that no ray meets it.
    bool glows_unseen = false;
};

inline bool emits(const Material& material) { return max_component(material.emission.value) > 0; }

/// Whether some rays pass through it untouched.
inline bool is_masked(const Material& material) { return material.opacity.texture || mean(material.opacity.value) < 1; }

}  // namespace glimt
