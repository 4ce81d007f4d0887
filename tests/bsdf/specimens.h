#pragma once

#include <glimt/bsdf/albedo.h>
#include <glimt/bsdf/at_point.h>

#include "support/uniforms.h"

#include <functional>
#include <string>
#include <variant>

namespace glimt::test {

using AnyBsdf =
    std::variant<Diffuse<float>, Conductor<float>, Dielectric<float>, Coated<float>, Principled<float>, Layered<float>>;

struct Specimen {
    std::string name;
    AnyBsdf bsdf;
    /// Whether it should give back all the light that it gets.
    bool is_white = false;
    /// As seen from behind, if that differs.
    std::optional<AnyBsdf> behind{};
};

/// Stands for textures that are white.
inline constexpr auto untextured = [](const ParamRecord<float>& param) { return param.value; };

/// The principled material at `index` as a path would meet it.
inline AnyBsdf principled_bsdf(const Materials& tables, size_t index, bool from_behind = false) {
    const MaterialRecord<float>& material = tables.records[index];
    if (tables.kinds[index].type == BsdfType::Principled) return principled_at(tables, material, untextured);
    const LayersRecord<float>& layers = tables.layers[material.slot];
    return layered_at(tables, material, layers, layers.anisotropy, from_behind, untextured);
}

inline ShaderParam flat(float value) { return {grey(value)}; }

inline BsdfValue<float> value_of(const Specimen& specimen, Vector<float> wo, Vector<float> wi) {
    return std::visit([&](const auto& bsdf) { return evaluate(bsdf, wo, wi); }, specimen.bsdf);
}

inline BsdfSample<float> sample_of(const Specimen& specimen, Vector<float> wo, Vector<float> u) {
    return std::visit([&](const auto& bsdf) { return sample(bsdf, wo, u); }, specimen.bsdf);
}

/// The index beyond the surface over the viewer's.
inline float eta_of(const Specimen& specimen) {
    if (const auto* layered = std::get_if<Layered<float>>(&specimen.bsdf))
        return layered->glass_share > 0 ? layered->glass.clear.eta : 1;
    const auto* glass = std::get_if<Dielectric<float>>(&specimen.bsdf);
    return glass != nullptr ? glass->eta : 1;
}

inline Vector<float> view_at(float cosine, float azimuth = 0.6f) {
    const float sine = std::sqrt(1 - cosine * cosine);
    return {sine * std::cos(azimuth), sine * std::sin(azimuth), cosine};
}

/// The share of the power from `wo` that leaves again, on either side.
inline Rgb<double> albedo_of(const Specimen& specimen, Vector<float> wo) {
    constexpr int count = 4181;
    Rgb<double> sum;
    for (int i = 0; i < count; ++i) {
        const BsdfSample<float> s = sample_of(specimen, wo, even_point(i, count));
        sum = sum + cast<double>(s.weight) * (s.wi.z < 0 ? square(eta_of(specimen)) : 1);
    }
    return sum * (1.0 / count);
}

inline constexpr Rgb<float> white{1, 1, 1}, orange{0.9f, 0.5f, 0.1f};
inline constexpr ComplexIor gold{{{0.14f, 0.37f, 1.44f}}, {{3.98f, 2.39f, 1.6f}}};

}  // namespace glimt::test
