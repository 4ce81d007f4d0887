#include <glimt/bsdf/albedo.h>
#include <glimt/bsdf/albedo_cache.h>
#include <glimt/bsdf/materials.h>

#include <map>
#include <tuple>

namespace glimt {
namespace {

bool may_show(const ShaderParam& param) { return max_component(param.value) > 0; }
bool is_textured(const Alpha& alpha) { return alpha.u_texture || alpha.v_texture; }
bool is_anisotropic(const Alpha& alpha) { return alpha.u != alpha.v || alpha.u_texture != alpha.v_texture; }
bool is_always_smooth(const Alpha& alpha) { return !is_textured(alpha) && is_smooth(make_ggx(alpha.u, alpha.v)); }
bool may_be_smooth(const Alpha& alpha) { return is_textured(alpha) || is_always_smooth(alpha); }

/// A mix bounds one solid, whose index lies between those of its parts.
std::optional<Interior> mixed(std::optional<Interior> first, const std::optional<Interior>& second, float amount) {
    if (!first || !second) return first ? first : second;
    if (first->ior == 0 || second->ior == 0) return first->ior == 0 ? second : first;
    if (first->ior != second->ior) first->ior = mix(first->ior, second->ior, amount);
    return first;
}

uint32_t flags_of(const Material& material) {
    using namespace material_flag;
    return (material.emits_on_both_sides ? emits_on_both_sides : 0) | (material.is_unlit ? unlit : 0) |
           (material.boundary ? has_boundary : 0) | (material.sides_by_geometry ? sides_by_geometry : 0) |
           (material.terminator_offset ? terminator_offset : 0) | (material.face_tangents ? face_tangents : 0) |
           (material.bump_as_displacement ? bump_as_displacement : 0);
}

WidthsRecord<float> widths_of(const Alpha& alpha) {
    return {alpha.u, alpha.v, alpha.u_texture.value_or(none), alpha.v_texture.value_or(none),
            static_cast<uint32_t>(alpha.remap)};
}

template <class T>
uint32_t add_to(std::vector<T>& table, const T& entry) {
    table.push_back(entry);
    return static_cast<uint32_t>(table.size() - 1);
}

/// Adds materials to the tables. Those that differ only in colour share a slot, and so its quadrature.
class Compiler {
  public:
    void add(const Material& material, uint32_t light_group) {
        multiple_scattering_ = material.multiple_scattering;
        record_ = {};
        record_.light_group = light_group;
        record_.bump = {mean(material.height.value), material.bump_strength, 0, material.height.texture.value_or(none)};
        record_.emission = compile(material.emission);
        record_.flags = flags_of(material);
        if (material.normal_map) record_.normal_strength = material.normal_map->strength;
        record_.normal_map = material.normal_map ? material.normal_map->texture : none;
        if (material.boundary) {
            record_.inside = medium_id(material.boundary->inside);
            record_.outside = medium_id(material.boundary->outside);
        }
        filling_ = medium_id(material.filling);
        is_clear_ = transmits_ = disperses_ = false;
        interior_.reset();
        const BsdfType type =
            std::visit([this](const auto& surface) { return add_surface(surface); }, material.surface);
        record_.flags |= (interior_ ? material_flag::has_interior : 0) | (is_clear_ ? material_flag::clear : 0);
        tables_.kinds.push_back({type, emits(material), is_clear_, is_clear_ || transmits_, disperses_});
        tables_.has_dispersion |= disperses_;
        tables_.interiors.push_back(interior_);
        tables_.records.push_back(record_);
    }

    Materials finish() && {
        if (!tables_.principled.empty()) tables_.lobe_albedos = make_lobe_albedos(has_anisotropy_);
        if (has_sheen_) tables_.sheen_albedos = make_sheen_albedos();
        return std::move(tables_);
    }

  private:
    /// The kind of BSDF and the numbers that shape it.
    using Key = std::tuple<BsdfType, bool, float, float, std::array<float, 7>>;

    BsdfType add_surface(const DiffuseSurface& surface) {
        record_.color = compile(surface.reflectance);
        record_.transmittance = compile(surface.transmittance);
        transmits_ = may_show(surface.transmittance);
        return max_component(surface.reflectance.value + surface.transmittance.value) > 0 ? BsdfType::Diffuse
                                                                                          : BsdfType::Black;
    }

    BsdfType add_surface(const ConductorSurface& surface) {
        const ComplexIor index = surface.ior.value_or(ComplexIor{});
        const Rgb<float> eta = index.eta.value, k = index.k.value;
        const std::array shape{eta.r, eta.g, eta.b, k.r, k.g, k.b, static_cast<float>(surface.fresnel)};
        record_.slot = slot_of(BsdfType::RoughConductor, surface, shape, tables_.conductors, [&](const auto& knot) {
            return std::array{albedos_.conductor(knot, multiple_scattering_)};
        });
        add_variation(surface.alpha, index);
        const Conductor<float>& metal = tables_.conductors[record_.slot];
        record_.color = compile(surface.ior ? ShaderParam{fresnel(metal, 1.0f)} : surface.reflectance);
        return is_always_smooth(surface.alpha) ? BsdfType::SmoothConductor : BsdfType::RoughConductor;
    }

    BsdfType add_surface(const DielectricSurface& surface) {
        transmits_ = true;
        if (surface.is_thin) {
            record_.slot = add_to(tables_.thin_iors, bounded_ior(surface.ior));
            record_.color = compile(surface.tint);
            is_clear_ = surface.transparent_shadows;
            return BsdfType::ThinDielectric;
        }
        record_.slot = add_solid(surface);
        record_.color = {grey(1.0f)};
        add_variation(surface.alpha);
        is_clear_ = surface.nests && may_be_smooth(surface.alpha);
        return is_always_smooth(surface.alpha) ? BsdfType::SmoothDielectric : BsdfType::RoughDielectric;
    }

    BsdfType add_surface(const CoatedSurface& surface) {
        // The closed form's curves ignore the azimuth, which will not do where a format prescribes the loss.
        const bool is_lossy_anisotropic = !multiple_scattering_ && is_anisotropic(surface.alpha);
        if (surface.metal || may_show(surface.haze) || surface.optical_depth.texture || is_lossy_anisotropic)
            return add_stochastic_coat(surface);
        const std::array<float, 7> shape{surface.ior, surface.optical_depth.value.r,
                                         static_cast<float>(surface.steps.value_or(-1)), surface.overlit ? 1.0f : 0.0f};
        record_.slot = slot_of(BsdfType::Coated, surface, shape, tables_.coats, [&](const auto& knot) {
            return std::array{albedos_.coated(knot, multiple_scattering_)};
        });
        add_variation(surface.alpha);
        record_.color = compile(surface.reflectance);
        return BsdfType::Coated;
    }

    BsdfType add_stochastic_coat(const CoatedSurface& surface) {
        multiple_scattering_ = false;
        add_surface(surface.metal.value_or(ConductorSurface{.reflectance = surface.reflectance}));
        note_anisotropy(surface.alpha);
        const float eta = abs(surface.ior - 1) < 1e-4f ? 1 : bounded_ior(surface.ior);
        record_.slot = add_to(tables_.stochastic_coats,
                              {widths_of(surface.alpha), compile(surface.optical_depth), compile(surface.haze),
                               compile(surface.haze_asymmetry), eta,
                               (surface.metal ? coat_flag::metal_base : 0) | (surface.overlit ? coat_flag::overlit : 0),
                               static_cast<uint32_t>(surface.steps.value_or(INT32_MAX)), record_.slot});
        return BsdfType::StochasticCoat;
    }

    BsdfType add_surface(const PrincipledSurface& surface) {
        const bool transmits =
            may_show(surface.transmission) && (surface.metallic.texture || mean(surface.metallic.value) < 1);
        const bool is_solid = transmits && surface.is_solid && surface.ior != 0;
        const float widest = square(min(mean(surface.roughness.value), 1.0f));
        const Alpha alpha{widest, widest, surface.roughness.texture, surface.roughness.texture, Alpha::Remap::Square};
        const NormalMap coat_normal = surface.clearcoat_normal.value_or(NormalMap{.texture = none});
        record_.color = compile(surface.base_color);
        record_.slot = add_to(tables_.principled, {compile(surface.metallic),
                                                   compile(surface.roughness),
                                                   compile(surface.specular),
                                                   compile(surface.specular_color),
                                                   square((surface.ior - 1) / (surface.ior + 1)),
                                                   {}});
        tables_.layers.push_back(
            {compile(surface.transmission), compile(surface.clearcoat), compile(surface.clearcoat_roughness),
             compile(surface.sheen_color), compile(surface.sheen_roughness), surface.anisotropy,
             sin_cos(surface.anisotropy_radians), surface.anisotropy_texture.value_or(none), coat_normal.texture,
             coat_normal.strength,
             is_solid ? add_solid({.ior = surface.ior, .alpha = alpha, .dispersion = surface.dispersion}) : none,
             add_rare_layers(surface)});
        transmits_ = transmits || may_show(surface.diffuse_transmission);
        is_clear_ = transmits && may_be_smooth(alpha);
        if (may_show(surface.clearcoat)) record_.flags |= material_flag::coated;
        has_sheen_ |= may_show(surface.sheen_color);
        has_anisotropy_ |= surface.anisotropy > 0;
        const bool has_layers = transmits || may_show(surface.clearcoat) || may_show(surface.sheen_color) ||
                                tables_.layers.back().rare_slot != 0;
        return has_layers || surface.anisotropy > 0 ? BsdfType::Layered : BsdfType::Principled;
    }

    uint32_t add_rare_layers(const PrincipledSurface& surface) {
        const bool is_tinted = surface.reflection_color.texture || surface.reflection_color.value != grey(1.0f);
        if (!may_show(surface.iridescence) && !may_show(surface.diffuse_transmission) &&
            !may_show(surface.subsurface) && !is_tinted)
            return 0;
        return add_to(tables_.rare_layers,
                      {compile(surface.iridescence), compile(surface.iridescence_thickness),
                       compile(surface.diffuse_transmission), compile(surface.diffuse_transmission_color),
                       compile(surface.subsurface), compile(surface.subsurface_radius),
                       compile(surface.reflection_color), surface.iridescence_ior});
    }

    BsdfType add_surface(const HairSurface& surface) {
        using namespace material_flag;
        record_.color = compile(surface.color);
        record_.slot = add_to(tables_.hairs, {compile(surface.roughness), compile(surface.radial_roughness),
                                              max(surface.ior, 1.001f), sin_cos_degrees(surface.tilt_degrees), 0});
        record_.flags = (record_.flags & ~(sides_by_geometry | terminator_offset)) | hair;
        return BsdfType::Hair;
    }

    BsdfType add_surface(const MixSurface& surface) {
        record_.slot = add_to(tables_.mixes, {compile(surface.amount), surface.first, surface.second, {}});
        is_clear_ = tables_.kinds[surface.first].is_clear || tables_.kinds[surface.second].is_clear;
        transmits_ = tables_.kinds[surface.first].transmits || tables_.kinds[surface.second].transmits;
        disperses_ = tables_.kinds[surface.first].disperses || tables_.kinds[surface.second].disperses;
        interior_ = mixed(tables_.interiors[surface.first], tables_.interiors[surface.second],
                          surface.amount.texture ? 0.5f : clamp(mean(surface.amount.value), 0.0f, 1.0f));
        return BsdfType::Mix;
    }

    BsdfType add_surface(const InterfaceSurface& /*surface*/) {
        if (filling_ != 0) interior_ = {.medium = filling_};
        is_clear_ = true;
        return BsdfType::Interface;
    }

    /// Gives the material its interior, and returns the slot of its boundary.
    uint32_t add_solid(const DielectricSurface& surface) {
        const float ior = bounded_ior(surface.ior), dispersion = (ior - 1) * surface.dispersion / 20;
        disperses_ = dispersion != 0;
        if (surface.nests) interior_ = {ior, surface.priority, filling_, dispersion};
        return slot_of(BsdfType::RoughDielectric, surface, {surface.ior, dispersion}, tables_.dielectrics,
                       [&](const auto& knot) {
                           std::array sides = albedos_.dielectric(knot, multiple_scattering_);
                           for (Dielectric<float>& side : sides) side.dispersion = dispersion;
                           return sides;
                       });
    }

    /// Where `table` has the BSDFs that `make` gives for the surface, or an albedo table of them if its widths are
    /// textured.
    template <class Surface>
    uint32_t slot_of(BsdfType type, Surface surface, std::array<float, 7> shape, auto& table, auto make) {
        const bool is_interpolated = is_textured(surface.alpha);
        const Key key{type, multiple_scattering_, is_interpolated ? -1 : surface.alpha.u,
                      is_interpolated ? -1 : surface.alpha.v, shape};
        const auto [entry, is_new] = slots_.try_emplace(key, static_cast<uint32_t>(table.size()));
        for (uint32_t knot = 0; is_new && knot <= (is_interpolated ? last_knot : 0); ++knot) {
            if (is_interpolated) surface.alpha = {alpha_of_knot(knot), alpha_of_knot(knot)};
            for (const auto& bsdf : make(surface)) table.push_back(bsdf);
        }
        return entry->second;
    }

    void add_variation(const Alpha& alpha, const ComplexIor& index = {}) {
        note_anisotropy(alpha);
        if (!is_textured(alpha) && !index.eta.texture && !index.k.texture) return;
        record_.variation = add_to(tables_.variations, {widths_of(alpha), compile(index.eta), compile(index.k)});
    }

    void note_anisotropy(const Alpha& alpha) {
        if (is_anisotropic(alpha)) record_.flags |= material_flag::anisotropic;
    }

    Materials tables_;
    std::map<Key, uint32_t> slots_;
    AlbedoCache albedos_;
    bool has_sheen_ = false, has_anisotropy_ = false;
    // Of the material in hand.
    MaterialRecord<float> record_{};
    bool multiple_scattering_ = false, is_clear_ = false, transmits_ = false, disperses_ = false;
    uint32_t filling_ = 0;
    std::optional<Interior> interior_;
};

}  // namespace

Materials compile_materials(std::span<const Material> materials, const LightGroups& light_groups) {
    Compiler compiler;
    for (const Material& material : materials) compiler.add(material, index_of(light_groups, material.light_group));
    return std::move(compiler).finish();
}

}  // namespace glimt
