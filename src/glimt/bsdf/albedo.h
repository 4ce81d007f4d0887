#pragma once

// Makes BSDFs from a scene's surfaces. Their curves come from fixed quadrature, so every machine gets the same bits.

#include <glimt/bsdf/coated.h>
#include <glimt/bsdf/conductor.h>
#include <glimt/bsdf/dielectric.h>
#include <glimt/scene/material.h>

namespace glimt {

/// The result still needs `with_color`.
[[nodiscard]] Conductor<float> make_conductor(const ConductorSurface& surface, bool conserves_energy);

/// As seen from the front, then from the back, with air in front.
[[nodiscard]] std::array<Dielectric<float>, 2> make_dielectric(const DielectricSurface& surface, bool conserves_energy);

/// The result still needs `with_color`.
[[nodiscard]] Coated<float> make_coated(const CoatedSurface& surface, bool conserves_energy);

}  // namespace glimt
