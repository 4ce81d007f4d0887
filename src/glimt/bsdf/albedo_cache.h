#pragma once

// A BSDF's albedo curves take a millisecond of quadrature. Where there would be many, they are interpolated on a grid
// over roughness and index instead, whose nodes are computed when they are first needed.

#include <glimt/bsdf/albedo.h>

#include <map>

namespace glimt {

/// Does what the `make_` functions do: the first few times by quadrature, and then on the grid.
class AlbedoCache {
  public:
    [[nodiscard]] Conductor<float> conductor(const ConductorSurface& surface, bool multiple_scattering);
    [[nodiscard]] std::array<Dielectric<float>, 2> dielectric(const DielectricSurface& surface,
                                                              bool multiple_scattering);
    [[nodiscard]] Coated<float> coated(const CoatedSurface& surface, bool multiple_scattering);

  private:
    [[nodiscard]] bool can_afford_quadrature() { return quadratures_++ < 64; }

    size_t quadratures_ = 0;
    std::map<std::array<uint32_t, 2>, AlbedoCurve<float>> conductor_losses_;
    /// By their nodes, and whether they have multiple scattering and are overlit.
    std::map<std::tuple<std::array<uint32_t, 4>, bool, bool>, Coated<float>> coats_;
};

/// A dielectric with multiple scattering, for any relative index but 1, from the grid. Any thread may ask.
[[nodiscard]] Dielectric<float> dielectric_between(Ggx<float> ggx, float eta);

}  // namespace glimt
