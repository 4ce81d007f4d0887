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

// Parameters are held to ranges that are wider than any real material's, and in which floats stay finite.

float bounded_ior(float ior) { return clamp(ior, 1.0f / 32, 32.0f); }

Rgb<float> bounded_index(Rgb<float> part) {
    const auto bounded = [](float x) { return clamp(x, 1e-6f, 1e6f); };
    return {bounded(part.r), bounded(part.g), bounded(part.b)};
}

Ggx<float> make_ggx(Alpha alpha) {
    constexpr float smooth_below = 1e-3f, narrowest = 1e-4f, widest = 10;
    if (max(alpha.u, alpha.v) < smooth_below) return {0, 0};
    return {clamp(alpha.u, narrowest, widest), clamp(alpha.v, narrowest, widest)};
}

/// The lobe of equal area that is the same from every azimuth.
Ggx<float> isotropic(Ggx<float> ggx) {
    const float alpha = sqrt(ggx.x * ggx.y);
    return {alpha, alpha};
}

double survives(double depth, float cosine) { return depth > 0 ? exponential(-depth / abs(cosine)) : 1.0; }

Split bounce(const Boundary& boundary, float cosine, Vector2<float> u) {
    const Ggx<float> ggx = boundary.ggx;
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

/// As seen along x.
Split albedo(const Boundary& boundary, float cosine) {
    const int count = is_smooth(boundary.ggx) ? 1 : 610;  // A Fibonacci number suits the golden ratio's lattice.
    Split sum;
    for (int i = 0; i < count; ++i) {
        const Split split = bounce(boundary, cosine, {lattice(i, 1.0 / count), lattice(i, std::numbers::phi)});
        sum = {sum.reflected + split.reflected / count, sum.transmitted + split.transmitted / count};
    }
    return sum;
}

/// Curves ignore the azimuth. Putting back only what is lost along both x and y keeps a surface from making light.
double least_loss(const Boundary& boundary, float cosine, auto loss_of) {
    const double along_x = loss_of(albedo(boundary, cosine));
    if (boundary.ggx.x == boundary.ggx.y) return along_x;
    return min(along_x, loss_of(albedo({{boundary.ggx.y, boundary.ggx.x}, boundary.eta}, cosine)));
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
        return least_loss(boundary, cosine, [](Split split) { return 1 - split.reflected - split.transmitted; });
    });
}

}  // namespace

Conductor<float> make_conductor(const ConductorSurface& surface, bool conserves_energy) {
    const Ggx<float> ggx = make_ggx(surface.alpha);
    Conductor<float> metal{{}, {}, {}, 0, ggx, loss_curve({ggx, 0}, conserves_energy)};
    if (surface.ior) {
        metal.eta = bounded_index(surface.ior->eta.value);
        metal.k = bounded_index(surface.ior->k.value);
    } else if (surface.exact_fresnel) {
        metal.eta = grey(1.0f);
        metal.k_from_color = 1;
    }
    return metal;
}

std::array<Dielectric<float>, 2> make_dielectric(const DielectricSurface& surface, bool conserves_energy) {
    const Ggx<float> ggx = make_ggx(surface.alpha);
    const float eta = bounded_ior(surface.ior);
    const Curve<float> outside = loss_curve({ggx, eta}, conserves_energy);
    const Curve<float> inside = loss_curve({ggx, 1 / eta}, conserves_energy);
    return {{{eta, ggx, 0, outside, inside}, {1 / eta, ggx, 0, inside, outside}}};
}

Coated<float> make_coated(const CoatedSurface& surface, bool conserves_energy) {
    const Ggx<float> ggx = make_ggx(surface.alpha);
    const float eta = bounded_ior(surface.ior);
    Coated<float> coated{{}, eta, ggx, 0, static_cast<uint32_t>(surface.steps.value_or(0) + 1) / 2, {}};
    if (surface.steps == 0) return coated;
    // Light that leaves cannot also go back to the base. Some always does leave, so that the series converges.
    const auto stays = [&] { return 1 - max(coated.transmittance.mean / square(eta), 1e-6f); };
    if (conserves_energy) {  // All that the coat does not reflect enters it, and all that cannot leave goes back.
        const auto clear = static_cast<float>(survives(surface.optical_depth.value.r, 1));
        coated.transmittance = fit([&](float cosine) {
            return least_loss({ggx, eta}, cosine, [](Split split) { return 1 - split.reflected; });
        });
        coated.inner_reflectance = square(clear) * stays();
        for (float& term : coated.transmittance.terms) term *= clear;
        coated.transmittance.mean *= clear;
    } else {
        const Boundary outside{.ggx = isotropic(ggx), .eta = eta, .depth_beyond = surface.optical_depth.value.r};
        const Boundary inside{.ggx = isotropic(ggx), .eta = 1 / eta, .depth_before = surface.optical_depth.value.r};
        coated.transmittance = fit([&](float cosine) { return albedo(outside, cosine).transmitted; });
        coated.inner_reflectance = min(static_cast<float>(mean_reflectance(inside)), stays());
    }
    return coated;
}

}  // namespace glimt
