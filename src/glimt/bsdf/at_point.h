#pragma once

// Makes the BSDF of a material at a point. `param` gives a `ParamRecord`'s colour there.

#include <glimt/bsdf/hair.h>
#include <glimt/bsdf/layered.h>
#include <glimt/bsdf/materials.h>
#include <glimt/bsdf/stochastic_coat.h>
#include <glimt/bsdf/thin_dielectric.h>
#include <glimt/scene/hair_color.h>

namespace glimt {

/// The strength of the anisotropy, and its direction: a unit vector along the tangent and the bitangent.
template <class F>
struct Anisotropy {
    F strength;
    Vector2<F> direction;
};

inline namespace GLIMT_ISA {

template <Real F>
F fraction_at(const ParamRecord<F>& number, const auto& param) {
    return clamp(mean(param(number)), 0.0f, 1.0f);
}

template <Real F>
[[gnu::noinline]] Ggx<F> widths_at(const WidthsRecord<F>& widths, const auto& param) {
    const auto factor = [&](UintOf<F> texture) {
        const F value = max(mean(param(ParamRecord<F>{grey(F(1)), texture})), F(0));
        const F rooted = select(widths.remap == static_cast<uint32_t>(Alpha::Remap::Root), sqrt(value), value);
        return select(widths.remap == static_cast<uint32_t>(Alpha::Remap::Square), square(value), rooted);
    };
    const F along_u = factor(widths.u_texture);
    const F along_v = all(widths.u_texture == widths.v_texture) ? along_u : factor(widths.v_texture);
    return make_ggx(widths.u * along_u, widths.v * along_v);
}

/// The BSDF at `slot`, or one from its albedo table if textures set its widths.
template <template <class> class Bsdf, Real F>
[[gnu::noinline, gnu::flatten]] Bsdf<F> varied(const std::vector<Bsdf<float>>& table, UintOf<F> slot, uint32_t stride,
                                               const Variation<F>& variation, const auto& param) {
    const Mask<F> is_interpolated = variation.widths.u_texture != none || variation.widths.v_texture != none;
    const Ggx<F> ggx = widths_at(variation.widths, param);
    Bsdf<F> bsdf = interpolate_table(table, slot, select(is_interpolated, UintOf<F>(stride), 0U), sqrt(ggx.x * ggx.y));
    bsdf.ggx = select(is_interpolated, ggx, bsdf.ggx);
    if constexpr (std::is_same_v<Bsdf<F>, Conductor<F>>) {
        bsdf.model = gather(table, slot).model;  // An enumerator cannot be interpolated.
        const Mask<F> has_index = variation.eta.texture != none || variation.k.texture != none;
        bsdf.eta = select(has_index, bounded_index(param(variation.eta)), bsdf.eta);
        bsdf.k = select(has_index, bounded_index(param(variation.k)), bsdf.k);
    }
    return bsdf;
}

/// For a BSDF that is kept in a table, with `stride` entries for each roughness.
template <class F, template <class> class Bsdf>
Bsdf<F> tabled_at(const Materials& materials, const std::vector<Bsdf<float>>& table, UintOf<F> slot,
                  UintOf<F> variation, const auto& param, uint32_t stride = 1) {
    if (any(variation != 0U)) [[unlikely]] {
        return varied(table, slot, stride, gather(materials.variations, variation), param);
    }
    return gather(table, slot);
}

template <Real F>
StochasticCoat<F> stochastic_coat_at(const Materials& materials, const MaterialRecord<F>& material, UintOf<F> seed,
                                     const auto& param) {
    const StochasticCoatRecord<F> record = gather(materials.stochastic_coats, material.slot);
    Conductor<F> base =
        with_color(tabled_at<F>(materials, materials.conductors, record.base_slot, material.variation, param),
                   clamp_albedo(param(material.color)));
    base.eta = base.eta * (1.0f / record.eta);
    base.k = base.k * (1.0f / record.eta);
    return {.eta = record.eta,
            .ggx = select(record.eta == 1.0f, Ggx<F>{}, widths_at(record.widths, param)),
            .depth = clamp(mean(param(record.depth)), 0.0f, 1e4f),
            .haze = clamp_albedo(param(record.haze)),
            .asymmetry = clamp(mean(param(record.asymmetry)), -0.99f, 0.99f),
            .base = base,
            .flags = record.flags,
            .steps = record.steps,
            .seed = seed,
            .unused = F(0)};
}

template <Real F>
PrincipledInputs<F> inputs_at(const PrincipledRecord<F>& record, Spectrum<F> color, Spectrum<F> specular_color,
                              const auto& param) {
    const F alpha = square(fraction_at(record.roughness, param));
    return {.color = clamp_albedo(color),
            .metallic = fraction_at(record.metallic, param),
            .f0 = clamp_albedo(specular_color * record.f0),
            .specular = fraction_at(record.specular, param),
            .ggx = make_ggx(alpha, alpha)};
}

/// For `BsdfType::Principled`.
template <Real F>
Principled<F> principled_at(const Materials& materials, const MaterialRecord<F>& material, const auto& param) {
    const PrincipledRecord<F> record = gather(materials.principled, material.slot);
    const PrincipledInputs<F> inputs = inputs_at(record, param(material.color), param(record.specular_color), param);
    const LobeAlbedo<F> albedo = isotropic_albedo(materials.lobe_albedos, inputs.ggx.x);
    return make_principled(inputs, {albedo, albedo});
}

template <Real F>
Anisotropy<F> anisotropy_at(const LayersRecord<F>& layers, const auto& param) {
    const Mask<F> is_mapped = layers.anisotropy_texture != none;
    const Spectrum<F> texel = param(ParamRecord<F>{grey(F(1)), layers.anisotropy_texture});
    const Vector<F> x{F(1), F(0), F(0)};
    const Vector<F> way =
        select(is_mapped, normalize(Vector<F>{2.0f * texel.r - 1.0f, 2.0f * texel.g - 1.0f, F(0)}, x), x);
    const auto [sin, cos] = layers.anisotropy_angle;
    return {clamp(layers.anisotropy * texel.b, 0.0f, 1.0f), {cos * way.x - sin * way.y, sin * way.x + cos * way.y}};
}

/// Sets the film and the inputs that few materials use. The inputs of the base get a bound on the film's reflectance,
/// for its albedo and for sampling.
template <Real F>
[[gnu::noinline]] void add_rare_layers(Layered<F>& bsdf, PrincipledInputs<F>& inputs, const RareLayersRecord<F>& record,
                                       const auto& param) {
    inputs.subsurface = fraction_at(record.subsurface, param);
    inputs.diffuse_transmission = fraction_at(record.diffuse_transmission, param);
    inputs.transmitted_color = clamp_albedo(param(record.transmitted_color));
    bsdf.bare = inputs;
    bsdf.glass.reflection_tint = clamp_albedo(param(record.reflection_color));
    const F thickness = mean(param(record.iridescence_thickness));
    const F weight = select(thickness > 0.0f, fraction_at(record.iridescence, param), F(0));
    if (!any(weight > 0.0f)) return;
    bsdf.glass.film = {weight, record.iridescence_ior, thickness};
    const Spectrum<F> bare_f0 = inputs.f0 * inputs.specular;
    const F f0 = mix(max_component(bare_f0), bounding_f0(bsdf.glass.film, bare_f0), weight);
    inputs.specular = mix(inputs.specular, F(1), weight);
    inputs.f0 = select(weight > 0.0f, grey(f0 / inputs.specular), inputs.f0);
}

/// For `BsdfType::Layered`, in a frame whose x is the direction of its anisotropy. Its coat has the frame's normal, and
/// its glass has air in front.
template <Real F>
[[gnu::noinline, gnu::flatten]] Layered<F> layered_at(const Materials& materials, const MaterialRecord<F>& material,
                                                      const LayersRecord<F>& layers, F anisotropy, Mask<F> from_behind,
                                                      const auto& param) {
    const PrincipledRecord<F> record = gather(materials.principled, material.slot);
    const Spectrum<F> specular_color = param(record.specular_color);
    PrincipledInputs<F> inputs = inputs_at(record, param(material.color), specular_color, param);
    const F alpha = inputs.ggx.y, transmission = fraction_at(layers.transmission, param);
    const Mask<F> is_solid = layers.glass_slot != none;
    inputs.ggx = make_ggx(mix(alpha, F(1), square(anisotropy)), alpha);
    inputs.thin = select(is_solid, F(0), transmission);
    inputs.left_out = select(is_solid, transmission, F(0));

    Layered<F> bsdf{};
    bsdf.glass.reflection_tint = grey(F(1));
    const F specular = inputs.specular;
    if (any(layers.rare_slot != 0U))
        add_rare_layers(bsdf, inputs, gather(materials.rare_layers, layers.rare_slot), param);
    bsdf.base = make_principled(inputs, anisotropic_albedo(materials.lobe_albedos, inputs.ggx));
    bsdf.glass_share = inputs.left_out * (1.0f - inputs.metallic);
    if (any(is_solid)) {
        const UintOf<F> slot = select(is_solid, layers.glass_slot + select(from_behind, UintOf<F>(1U), 0U), 0U);
        const UintOf<F> stride = select(is_solid && record.roughness.texture != none, UintOf<F>(2U), 0U);
        bsdf.glass.clear = interpolate_table(materials.dielectrics, slot, stride, alpha);
        bsdf.glass.clear.ggx = inputs.ggx;
        bsdf.glass.transmission_tint = inputs.color;
        bsdf.glass.specular = specular;
        bsdf.glass.specular_color = specular_color;
    }

    const F outside = select(is_solid && from_behind, F(0), F(1));  // A solid's layers lie on its outside.
    bsdf.coat.normal = {F(0), F(0), F(1)};
    bsdf.coat.weight = outside * fraction_at(layers.clearcoat, param);
    if (any(bsdf.coat.weight > 0.0f)) {
        const F coat_alpha = square(fraction_at(layers.clearcoat_roughness, param));
        bsdf.coat.ggx = make_ggx(coat_alpha, coat_alpha);
        bsdf.coat.albedo = isotropic_albedo(materials.lobe_albedos, bsdf.coat.ggx.x);
    }
    bsdf.sheen.color = clamp_albedo(param(layers.sheen_color)) * outside;
    if (any(max_component(bsdf.sheen.color) > 0.0f)) {
        bsdf.sheen.alpha = max(square(fraction_at(layers.sheen_roughness, param)), F(narrowest_sheen));
        bsdf.sheen.albedo = interpolate_table(materials.sheen_albedos, UintOf<F>(0U), UintOf<F>(1U), bsdf.sheen.alpha);
    }
    normalize_matte_lobes(bsdf);
    return bsdf;
}

template <Real F>
HairInputs<F> hair_inputs_at(const Materials& materials, const MaterialRecord<F>& material, const auto& param) {
    const HairRecord<F> record = gather(materials.hairs, material.slot);
    const F radial_roughness = fraction_at(record.radial_roughness, param);
    const F exponent = hair_color_exponent(radial_roughness);
    const auto absorption = [&](F color) { return square(log32(clamp(color, 1e-30f, 1.0f)) / exponent); };
    const auto [r, g, b] = param(material.color);
    return {{absorption(r), absorption(g), absorption(b)},
            fraction_at(record.roughness, param),
            radial_roughness,
            record.ior,
            record.tilt};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
