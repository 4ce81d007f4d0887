#include <glimt/bsdf/albedo.h>

namespace glimt {
namespace {

/// Shares of the light that a single bounce sends back and through.
struct Split {
    double reflected = 0, transmitted = 0;
};

/// A boundary under a layer (from outside) or over one (from inside) that absorbs. An `eta` of 0 is a white metal.
struct Boundary {
    Ggx<float> ggx;
    float eta;
    double depth_before = 0, depth_beyond = 0;
};

Ggx<float> make_ggx(Alpha alpha) {
    constexpr float smooth_below = 1e-3f, narrowest = 1e-4f;
    if (max(alpha.u, alpha.v) < smooth_below) return {0, 0};
    return {max(alpha.u, narrowest), max(alpha.v, narrowest)};
}

/// The curves ignore the azimuth, so they are made for the isotropic lobe of equal area.
Ggx<float> isotropic(Ggx<float> ggx) {
    const float alpha = sqrt(ggx.x * ggx.y);
    return {alpha, alpha};
}

double survives(double depth, float cosine) { return depth > 0 ? exponential(-depth / abs(cosine)) : 1.0; }

Split bounce(const Boundary& boundary, float cosine, Vector2<float> u) {
    const Ggx<float> ggx = isotropic(boundary.ggx);
    const Vector<float> wo{safe_sqrt(1 - cosine * cosine), 0, cosine};
    const Vector<float> m = sample_visible_normal(ggx, wo, u);
    const double reflectance = boundary.eta > 0 ? fresnel_dielectric(dot(wo, m), boundary.eta) : 1.0;
    Split split;
    if (const Vector<float> wi = reflect(wo, m); wi.z > 0) {
        split.reflected = reflectance * masking(ggx, wo, wi) * survives(boundary.depth_before, wi.z);
    }
    if (reflectance == 1) return split;
    if (const Vector<float> wi = refract(wo, m, boundary.eta); wi.z < 0) {
        split.transmitted = (1 - reflectance) * masking(ggx, wo, wi) * survives(boundary.depth_beyond, wi.z);
    }
    return split;
}

/// The multiples of an irrational number, modulo 1, fill the interval evenly.
float lattice(int i, double step) { return static_cast<float>((i + 0.5) * step - floor((i + 0.5) * step)); }

Split albedo(const Boundary& boundary, float cosine) {
    const int count = is_smooth(boundary.ggx) ? 1 : 610;  // A Fibonacci number suits the golden ratio's lattice.
    Split sum;
    for (int i = 0; i < count; ++i) {
        const Split split = bounce(boundary, cosine, {lattice(i, 1.0 / count), lattice(i, std::numbers::phi)});
        sum = {sum.reflected + split.reflected / count, sum.transmitted + split.transmitted / count};
    }
    return sum;
}

/// Of diffuse light that crosses the layer, is reflected and crosses it again.
double mean_reflectance(const Boundary& boundary) {
    constexpr int count = 4096;
    double sum = 0;
    for (int i = 0; i < count; ++i) {
        const float cosine = sqrt(lattice(i, 1.0 / count));
        const Vector2<float> u{lattice(i, std::numbers::phi), lattice(i, std::numbers::sqrt2)};
        sum += survives(boundary.depth_before, cosine) * bounce(boundary, cosine, u).reflected;
    }
    return sum / count;
}

/// Interpolates `share(cosine)` at the Chebyshev nodes.
Curve<float> fit(auto share) {
    constexpr size_t size = Curve<float>::size;
    std::array<double, size> terms{};
    for (size_t node = 0; node < size; ++node) {
        const double turns = (static_cast<double>(node) + 0.5) / (2 * size);
        const double value = share(static_cast<float>(square(0.5 + 0.5 * sin_cos_turns(turns).cos)));
        for (size_t k = 0; k < size; ++k) terms[k] += value * sin_cos_turns(static_cast<double>(k) * turns).cos;
    }
    Curve<float> curve;
    for (size_t k = 0; k < size; ++k) curve.terms[k] = static_cast<float>(terms[k] * (k == 0 ? 1 : 2) / size);
    constexpr int steps = 128;
    for (int i = 0; i < steps; ++i) {
        const float cosine = lattice(i, 1.0 / steps);
        curve.mean += at(curve, cosine) * cosine * (2.0f / steps);
    }
    return curve;
}

Curve<float> loss_curve(const Boundary& boundary, bool conserves_energy) {
    if (!conserves_energy || is_smooth(boundary.ggx)) return {};
    return fit([&](float cosine) {
        const Split split = albedo(boundary, cosine);
        return 1 - split.reflected - split.transmitted;
    });
}

}  // namespace

Conductor<float> make_conductor(const ConductorSurface& surface, bool conserves_energy) {
    const Ggx<float> ggx = make_ggx(surface.alpha);
    Conductor<float> metal{{}, {}, {}, 0, ggx, loss_curve({ggx, 0}, conserves_energy)};
    if (surface.ior) {
        metal.eta = surface.ior->eta;
        metal.eta.r = max(metal.eta.r, 1e-6f);
        metal.k = surface.ior->k;
    } else if (surface.exact_fresnel) {
        metal.eta = grey(1.0f);
        metal.k_from_color = 1;
    }
    return metal;
}

std::array<Dielectric<float>, 2> make_dielectric(const DielectricSurface& surface, bool conserves_energy) {
    const Ggx<float> ggx = make_ggx(surface.alpha);
    const Curve<float> outside = loss_curve({ggx, surface.ior}, conserves_energy);
    const Curve<float> inside = loss_curve({ggx, 1 / surface.ior}, conserves_energy);
    return {{{surface.ior, ggx, 0, outside, inside}, {1 / surface.ior, ggx, 0, inside, outside}}};
}

Coated<float> make_coated(const CoatedSurface& surface, bool conserves_energy) {
    const Ggx<float> ggx = make_ggx(surface.alpha);
    const Boundary outside{.ggx = ggx, .eta = surface.ior, .depth_beyond = surface.optical_depth};
    const Boundary inside{.ggx = ggx, .eta = 1 / surface.ior, .depth_before = surface.optical_depth};
    Coated<float> coated{{}, surface.ior, ggx, 0, static_cast<uint32_t>(surface.base_bounces.value_or(0)), {}};
    if (surface.base_bounces == 0) return coated;
    if (conserves_energy) {  // All that the coat does not reflect enters it, and all that cannot leave goes back.
        const double clear = survives(surface.optical_depth, 1);
        coated.transmittance = fit([&](float cosine) { return clear * (1 - albedo(outside, cosine).reflected); });
        const double leaves = coated.transmittance.mean / (clear * square(surface.ior));
        coated.inner_reflectance = static_cast<float>(square(clear) * (1 - leaves));
    } else {
        coated.transmittance = fit([&](float cosine) { return albedo(outside, cosine).transmitted; });
        coated.inner_reflectance = static_cast<float>(mean_reflectance(inside));
    }
    return coated;
}

}  // namespace glimt
