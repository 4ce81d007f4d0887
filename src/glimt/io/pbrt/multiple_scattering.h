#pragma once

// Light that scatters many times within a material is not linear in its coefficients. pbrt follows it at each
// wavelength, so these give the RGB parameters that lead to the same colour.

#include <glimt/math/rgb.h>

namespace glimt::pbrt {

/// For a diffuse base under a clear coat.
[[nodiscard]] Rgb<float> base_under_coat(Rgb<float> reflectance, float ior, float optical_depth);

/// That of a thick slab, from its absorption and its reduced scattering.
[[nodiscard]] Rgb<float> subsurface_color(Rgb<double> scattering, Rgb<double> absorption, float ior);

/// What a mean free path is multiplied by, so that the colour keeps its diffusion length in a random walk. That leaves
/// where it first meets the surface, while pbrt's profile has light reflected back in.
[[nodiscard]] Rgb<float> radius_scale(Rgb<float> color, float ior);

}  // namespace glimt::pbrt
