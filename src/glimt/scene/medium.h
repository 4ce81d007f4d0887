#pragma once

#include <glimt/geometry/plane.h>
#include <glimt/math/frame.h>
#include <glimt/math/rgb.h>
#include <glimt/scene/density_grid.h>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace glimt {

/// A participating medium: fog, smoke, or the colour of glass.
struct Medium {
    std::string name{};
    /// Coefficients per scene unit, at density 1.
    Rgb<float> absorption{}, scattering{};
    /// The Henyey-Greenstein g, above -1 and below 1: the mean cosine of the scattering angle.
    float anisotropy = 0;
    /// Emitted radiance, which is multiplied by the absorption coefficient.
    Rgb<float> emission{};
    /// If null, the medium is homogeneous, with density 1.
    std::shared_ptr<const DensityGrid> grid{};
    /// From the grid's lattice to the world; invertible.
    Frame<double> placement{};
    /// Whether that goes to the coordinates of each object that the medium fills, in place of the world.
    bool follows_objects = false;
    /// If set, a homogeneous medium fills only the half-space behind this plane.
    std::optional<Plane<double>> ceiling{};
};

/// The most media that a scene may have.
inline constexpr size_t medium_limit = 1 << 20;

/// The id of the medium with that index in `Scene::media`. Id 0 is the vacuum.
constexpr uint32_t medium_id(std::optional<uint32_t> index) { return index ? *index + 1 : 0; }

/// The media behind and in front of a surface, as indices into `Scene::media`. No index is a vacuum.
struct MediumBoundary {
    std::optional<uint32_t> inside{}, outside{};

    auto operator<=>(const MediumBoundary&) const = default;
};

}  // namespace glimt
