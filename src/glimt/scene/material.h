#pragma once

#include <glimt/scene/medium.h>
#include <glimt/scene/texture.h>
#include <glimt/scene/track.h>

#include <optional>
#include <string>
#include <variant>

namespace glimt {

/// The index at a wavelength in nanometres is that at 587.6 nm, plus this times the difference between the indices at
/// 486.1 and 656.3 nm. It is Cauchy's equation, as KHR_materials_dispersion has it.
constexpr double cauchy_term(double wavelength) { return 523655 / (wavelength * wavelength) - 1.5168; }

/// With more, Cauchy's equation would give red light an index below 1.
inline constexpr double dispersion_limit = 20;

/// GGX roughness (alpha) along u and v. Below 0.001 in both, the surface is perfectly smooth.
struct Alpha {
    /// The function applied to a texture's value, clamped at 0, before it multiplies `u` or `v`.
    enum class Remap : uint8_t { None, Square, Root };

    float u = 0, v = 0;
    std::optional<uint32_t> u_texture{}, v_texture{};
    Remap remap = Remap::None;
};

/// Lambertian reflection, and transmission to the other side.
struct DiffuseSurface {
    ShaderParam reflectance{grey(0.5f)};
    ShaderParam transmittance{};
};

/// A metal's complex index of refraction.
struct ComplexIor {
    ShaderParam eta{}, k{};
};

struct ConductorSurface {
    /// The reflectance at normal incidence (F0). It is ignored if `ior` is given.
    ShaderParam reflectance{grey(0.9f)};
    /// How the reflectance rises with angle: by Schlick's formula, as for an index of 1 + ik (pbrt), or not at all.
    enum class Fresnel : uint8_t { Schlick, Exact, None };
    Fresnel fresnel = Fresnel::Schlick;
    std::optional<ComplexIor> ior{};
    Alpha alpha{};
};

/// The boundary of a clear solid, whose front faces out.
struct DielectricSurface {
    /// At 587.6 nm.
    float ior = 1.5f;
    Alpha alpha{};
    /// Nested dielectrics: whether it refracts against the solid around it (ice in water), not always against air.
    bool nests = true;
    /// Where solids overlap, the one of highest priority fills the space; among equals, the one of least volume.
    int priority = 0;
    /// A thin dielectric: a smooth two-faced pane that does not bend light. It ignores `alpha` and bounds no solid.
    bool is_thin = false;
    /// The transmission colour of a thin dielectric.
    ShaderParam tint{grey(1.0f)};
    /// Whether shadow rays cross a pane.
    bool transparent_shadows = true;
    /// 20 over the Abbe number. A thin dielectric ignores it.
    float dispersion = 0;
};

/// A diffuse or metal base under a coat.
struct CoatedSurface {
    ShaderParam reflectance{grey(0.5f)};
    float ior = 1.5f;
    Alpha alpha{};
    /// The coat's transmittance at normal incidence is exp(-optical_depth).
    ShaderParam optical_depth{};
    /// The single-scattering albedo of the medium in the coat, and its Henyey-Greenstein asymmetry g.
    ShaderParam haze{}, haze_asymmetry{};
    /// The most scattering events in the coat's random walk, on the base, in the haze or at the top; no limit if empty.
    std::optional<int> steps{};
    /// A conductor base, in place of `reflectance`. Its index is relative to air. Coats with a metal base, haze or a
    /// textured depth get no multiple-scattering compensation.
    std::optional<ConductorSurface> metal{};
    /// Whether sampled lights are as bright under a rough coat as in pbrt-v4. Its walk weighs the two ways of leaving
    /// the coat by densities over different directions, so the weights add up to more than 1.
    bool overlit = false;
};

/// glTF 2.0's metallic-roughness material and its extensions, with their meanings and defaults.
struct PrincipledSurface {
    ShaderParam base_color{grey(1.0f)}, metallic{grey(1.0f)}, roughness{grey(1.0f)};
    /// 0 stands for an infinite index, which makes `specular_color` the reflectance at normal incidence.
    float ior = 1.5f;
    ShaderParam specular{grey(1.0f)}, specular_color{grey(1.0f)};
    ShaderParam transmission{};
    /// Whether it bounds a solid, and so refracts, or is a thin wall.
    bool is_solid = false;
    ShaderParam clearcoat{}, clearcoat_roughness{};
    std::optional<NormalMap> clearcoat_normal{};
    ShaderParam sheen_color{}, sheen_roughness{};
    /// The direction of anisotropy is rotated from the tangent towards the bitangent by `anisotropy_radians`.
    float anisotropy = 0, anisotropy_radians = 0;
    /// Red and green hold a direction, as in a normal map, and blue scales the strength.
    std::optional<uint32_t> anisotropy_texture{};
    /// As `DielectricSurface::dispersion`, for a solid.
    float dispersion = 0;
    /// The weight of a thin film, and its thickness in nanometres.
    ShaderParam iridescence{}, iridescence_thickness{grey(400.0f)};
    float iridescence_ior = 1.3f;
    ShaderParam diffuse_transmission{}, diffuse_transmission_color{grey(1.0f)};
    /// The share of the diffuse base that scatters inside the object, and each channel's mean free path there.
    ShaderParam subsurface{}, subsurface_radius{{0.01f, 0.01f, 0.01f}};
    /// Tints all that a solid's transmissive share reflects, total internal reflection too. It is not glTF's.
    ShaderParam reflection_color{grey(1.0f)};
};

/// A fibre along the tangent (Chiang et al. 2016, "A Practical and Controllable Hair and Fur Model for Production Path
/// Tracing").
struct HairSurface {
    /// That of a mass of such fibres, after multiple scattering: see `hair_color`.
    ShaderParam color{grey(0.5f)};
    /// The paper's beta_m and beta_n.
    ShaderParam roughness{grey(0.3f)}, radial_roughness{grey(0.3f)};
    float ior = 1.55f;
    /// Of the cuticle's scales.
    float tilt_degrees = 2;
};

/// A stochastic mix of two earlier materials: a ray gets the second with probability `amount`. They supply the BSDF,
/// the bump map and the normal map; the mix material supplies the rest.
struct MixSurface {
    uint32_t first = 0, second = 0;
    ShaderParam amount{grey(0.5f)};
};

/// Only the boundary of a medium: light crosses it unchanged.
struct InterfaceSurface {};

using SurfaceModel = std::variant<DiffuseSurface, ConductorSurface, DielectricSurface, CoatedSurface, PrincipledSurface,
                                  HairSurface, MixSurface, InterfaceSurface>;

/// The animation of a parameter's value. The last four are those of a principled surface.
struct MaterialTrack {
    enum class Parameter : uint8_t { Emission, Opacity, BaseColor, Metallic, Roughness, Transmission };

    Parameter parameter = Parameter::Emission;
    ColorTrack track{};
};

struct Material {
    std::string name{};
    SurfaceModel surface{};
    /// Puts back the light that single-scattering GGX loses (Kulla and Conty 2017).
    bool multiple_scattering = true;
    /// The radiance of the front side.
    ShaderParam emission{};
    bool emits_on_both_sides = false;
    /// Whether `emission` is an unlit colour: seen by the camera, also in mirrors and glass, but lighting nothing.
    bool is_unlit = false;
    /// Alpha: the probability that a ray hits the surface at all.
    ShaderParam opacity{grey(1.0f)};
    /// Height along the normal in scene units, for bump mapping. Only its texture has any effect.
    ShaderParam height{};
    /// The weight of the bumped normal, in a blend with the plain one.
    float bump_strength = 1;
    std::optional<NormalMap> normal_map{};
    /// A height along the normal that moves the surface: in scene units, or in those of each object that has it.
    ShaderParam displacement{};
    bool displaces_in_object_space = false;
    /// Whether it is single-sided: the camera sees through its back, also through glass and in mirrors.
    bool hides_back = false;
    /// The medium that fills a closed shape, as an index into `Scene::media`. Solids may lie within each other.
    std::optional<uint32_t> filling{};
    /// The media on its two sides, like pbrt's MediumInterface. It overrides `filling`.
    std::optional<MediumBoundary> boundary{};
    /// Whether it emits in full although its opacity is 0, so that only light sampling finds it.
    bool emits_unseen = false;
    /// That of its emission, if it has a name.
    std::string light_group{};
    /// Whether the geometric normal says which side a ray is on. If the shading normal does, light leaks or is lost
    /// where the two disagree.
    bool sides_by_geometry = true;
    /// Whether grazing rays start on the curved surface that a mesh's normals stand for (Hanika 2021).
    bool terminator_offset = true;
    /// Whether the tangent is each triangle's own dp/du, in a right-handed frame, and not smooth across the mesh.
    bool face_tangents = false;
    /// Whether bump mapping follows a displacement of the curved surface, and not only the height's slope.
    bool bump_as_displacement = false;
    /// Whether it only fills the index of a material that an edit has removed.
    bool is_released = false;
    std::vector<MaterialTrack> tracks{};
};

inline bool emits(const Material& material) { return max_component(material.emission.value) > 0; }

inline bool displaces(const Material& material) { return mean(material.displacement.value) != 0; }

/// Whether the material needs an alpha test.
inline bool is_masked(const Material& material) { return material.opacity.texture || mean(material.opacity.value) < 1; }

}  // namespace glimt
