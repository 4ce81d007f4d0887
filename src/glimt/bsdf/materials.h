#pragma once

#include <glimt/bsdf/coated.h>
#include <glimt/bsdf/conductor.h>
#include <glimt/bsdf/dielectric.h>
#include <glimt/bsdf/diffuse.h>
#include <glimt/bsdf/lobe_albedo.h>
#include <glimt/scene/light_groups.h>
#include <glimt/scene/material.h>
#include <glimt/texture/texture.h>

#include <span>
#include <vector>

namespace glimt {

/// The BSDF that a material is shaded with. Smooth ones are kept apart since they need no light sampling.
enum class BsdfType : uint8_t {
    Diffuse,
    Coated,
    RoughConductor,
    SmoothConductor,
    RoughDielectric,
    SmoothDielectric,
    ThinDielectric,
    StochasticCoat,
    Principled,
    Layered,
    Hair,
    /// Where a random walk leaves an object. No material has it.
    SubsurfaceExit,
    Mix,
    Interface,
    Black
};
inline constexpr size_t bsdf_type_count = static_cast<size_t>(BsdfType::Black) + 1;

[[nodiscard, gnu::always_inline]] constexpr bool may_be_rough(BsdfType type) {
    using enum BsdfType;
    return type != SmoothConductor && type != SmoothDielectric && type != ThinDielectric && type != Interface &&
           type != Black;
}

/// What the integrator needs to know of a hit in order to sort it.
struct MaterialKind {
    BsdfType type;
    bool emits;
    /// Whether shadow rays may cross it.
    bool is_clear;
    /// Whether any light goes through it.
    bool transmits;
    bool disperses;
};

/// What fills the closed shapes of a material.
struct Interior {
    /// 0 for a medium that has no surface, and so keeps the index of what it lies in.
    float ior = 0;
    int priority = 0;
    /// A `medium_id`.
    uint32_t medium = 0;
    /// As `Dielectric::dispersion`.
    float dispersion = 0;

    auto operator<=>(const Interior&) const = default;
};

/// A material's `height` and `bump_strength`.
template <class F>
struct BumpRecord {
    F height{}, strength{}, unused{};
    UintOf<F> texture = none;
};

/// What all materials have.
template <class F>
struct MaterialRecord {
    ParamRecord<F> color, transmittance, emission;
    BumpRecord<F> bump;
    /// Its place in the table of its BSDF.
    UintOf<F> slot;
    UintOf<F> flags;
    /// The `medium_id` of each side of its `boundary`.
    UintOf<F> inside, outside;
    /// `none` for no normal map.
    UintOf<F> normal_map;
    F normal_strength;
    /// Its place in `Materials::variations`, or 0 if textures change only its colour.
    UintOf<F> variation;
    /// Of its emission: an index into `light_groups`.
    UintOf<F> light_group;
};

/// An `Alpha` as a record.
template <class F>
struct WidthsRecord {
    F u{}, v{};
    UintOf<F> u_texture = none, v_texture = none;
    UintOf<F> remap{};
    std::array<F, 3> unused{};
};

/// The textures that shape a BSDF from a table. If its widths have any, its slot is the start of an albedo table.
template <class F>
struct Variation {
    WidthsRecord<F> widths{};
    /// A metal's index.
    ParamRecord<F> eta{}, k{};
};

namespace coat_flag {
/// See `CoatedSurface`.
inline constexpr uint32_t metal_base = 1, overlit = 2;
}  // namespace coat_flag

/// The material's colour and variation are those of the base.
template <class F>
struct StochasticCoatRecord {
    WidthsRecord<F> widths;
    ParamRecord<F> depth, haze, asymmetry;
    F eta;
    UintOf<F> flags;
    UintOf<F> steps;
    /// Among the conductors.
    UintOf<F> base_slot;
};

template <class F>
struct PrincipledRecord {
    ParamRecord<F> metallic, roughness, specular, specular_color;
    /// The reflectance that its index gives.
    F f0;
    std::array<F, 3> unused;
};

/// The rest of a `PrincipledSurface`.
template <class F>
struct LayersRecord {
    ParamRecord<F> transmission, clearcoat, clearcoat_roughness, sheen_color, sheen_roughness;
    F anisotropy;
    SinCos<F> anisotropy_angle;
    UintOf<F> anisotropy_texture;
    UintOf<F> coat_normal_map;
    F coat_normal_strength;
    /// Among the dielectrics; `none` for a thin wall.
    UintOf<F> glass_slot;
    /// Its place in `Materials::rare_layers`, or 0 if it has none.
    UintOf<F> rare_slot;
};

/// The parameters of a `PrincipledSurface` that few materials use.
template <class F>
struct RareLayersRecord {
    ParamRecord<F> iridescence{}, iridescence_thickness{}, diffuse_transmission{}, transmitted_color{};
    ParamRecord<F> subsurface{}, subsurface_radius{}, reflection_color{{1, 1, 1}};
    F iridescence_ior = 1;
    std::array<F, 3> unused{};
};

template <class F>
struct HairRecord {
    ParamRecord<F> roughness, radial_roughness;
    F ior;
    SinCos<F> tilt;
    F unused;
};

/// A `MixSurface` as a record.
template <class F>
struct MixRecord {
    ParamRecord<F> amount;
    UintOf<F> first, second;
    std::array<F, 2> unused;
};

namespace material_flag {
/// See `Material`.
inline constexpr uint32_t emits_on_both_sides = 1, unlit = 2, has_boundary = 4, sides_by_geometry = 8;
inline constexpr uint32_t terminator_offset = 16, face_tangents = 32, bump_as_displacement = 64;
/// What follows from its surface model. Shadow rays may cross a `clear` one.
inline constexpr uint32_t anisotropic = 128, has_interior = 256, clear = 512, coated = 1024, hair = 2048;
}  // namespace material_flag

/// A scene's materials, ready for shading.
struct Materials {
    std::vector<MaterialKind> kinds;
    std::vector<MaterialRecord<float>> records;
    std::vector<Conductor<float>> conductors;
    /// In pairs: from the front, from the back.
    std::vector<Dielectric<float>> dielectrics;
    std::vector<Coated<float>> coats;
    std::vector<float> thin_iors;
    std::vector<Variation<float>> variations{{}};
    std::vector<StochasticCoatRecord<float>> stochastic_coats;
    /// A slot has an entry in both.
    std::vector<PrincipledRecord<float>> principled;
    std::vector<LayersRecord<float>> layers;
    std::vector<RareLayersRecord<float>> rare_layers{{}};
    std::vector<HairRecord<float>> hairs;
    /// Empty unless a material needs them.
    LobeAlbedos lobe_albedos;
    std::vector<AlbedoCurve<float>> sheen_albedos;
    std::vector<MixRecord<float>> mixes;
    /// For each material.
    std::vector<std::optional<Interior>> interiors;
    bool has_dispersion = false;
};

[[nodiscard]] Materials compile_materials(std::span<const Material> materials, const LightGroups& light_groups = {});

}  // namespace glimt
