#pragma once

// Makes BSDFs from a scene's surfaces. Their albedo curves come from fixed quadrature, so every machine gets the same
// bits.

#include <glimt/bsdf/coated.h>
#include <glimt/bsdf/conductor.h>
#include <glimt/bsdf/dielectric.h>
#include <glimt/bsdf/lobe_albedo.h>
#include <glimt/scene/material.h>

namespace glimt {

/// Held to a range that is wider than any real material's, and in which floats stay finite.
[[nodiscard]] float bounded_ior(float ior);

/// Without anisotropy only the diagonal is filled.
[[nodiscard]] LobeAlbedos make_lobe_albedos(bool with_anisotropy);

/// An albedo table of `Sheen::albedo`.
[[nodiscard]] std::vector<AlbedoCurve<float>> make_sheen_albedos();

/// The result still needs `with_color`.
[[nodiscard]] Conductor<float> make_conductor(const ConductorSurface& surface, bool multiple_scattering);

/// As seen from the front, then from the back, with air in front.
[[nodiscard]] std::array<Dielectric<float>, 2> make_dielectric(const DielectricSurface& surface,
                                                               bool multiple_scattering);

/// Without the albedos, which take quadrature.
[[nodiscard]] Coated<float> bare_coated(const CoatedSurface& surface);

/// Light that leaves a coat cannot also go back to the base. Some always does leave, so that the series converges.
[[nodiscard]] float most_inner_reflectance(const Coated<float>& coated);

/// The result still needs `with_color`.
[[nodiscard]] Coated<float> make_coated(const CoatedSurface& surface, bool multiple_scattering);

}  // namespace glimt
