#pragma once

#include <glimt/bsdf/albedo.h>
#include <glimt/bsdf/diffuse.h>

#include "support/uniforms.h"

#include <functional>
#include <string>
#include <variant>

namespace glimt::test {

/// A BSDF of any kind.
struct Specimen {
    std::string name;
    std::variant<Diffuse<float>, Conductor<float>, Dielectric<float>, Coated<float>> bsdf;
    /// Whether it should give back all the light that it gets.
    bool is_white = false;
};

inline BsdfValue<float> value_of(const Specimen& specimen, Vector<float> wo, Vector<float> wi) {
    return std::visit([&](const auto& bsdf) { return evaluate(bsdf, wo, wi); }, specimen.bsdf);
}

inline BsdfSample<float> sample_of(const Specimen& specimen, Vector<float> wo, Vector<float> u) {
    return std::visit([&](const auto& bsdf) { return sample(bsdf, wo, u); }, specimen.bsdf);
}

/// The index beyond the surface over the viewer's.
inline float eta_of(const Specimen& specimen) {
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
