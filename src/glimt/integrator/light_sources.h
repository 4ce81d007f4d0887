#pragma once

// What light paths need to know of a scene, whatever has been learned.

#include <glimt/camera/view.h>
#include <glimt/geometry/box.h>
#include <glimt/photon/emission.h>

namespace glimt {

/// For each light, by its number.
template <class F>
struct LightSource {
    /// Its mean projected area. Zero if it is distant, or if no ray can hit it.
    F area;
    /// An index into `LightSources::media`.
    UintOf<F> medium;
    /// 1 if light sampling finds it from within a solid: see immersed_light.h.
    UintOf<F> reaches_immersed;
    F unused{};
};

/// A medium stack, as a `medium_id` and the solids in that medium.
struct LightMedium {
    uint32_t medium = 0;
    std::vector<uint32_t> solids{};

    auto operator<=>(const LightMedium&) const = default;
};

struct LightSources {
    /// Empty if the scene can have no light paths.
    std::vector<LightSource<float>> lights;
    std::vector<LightMedium> media;
    /// For each light, the number of the first in its set.
    std::vector<uint32_t> first_in_set;
    /// Before anything is learned: each light's chance; targets around the view and the scene; those that the view
    /// shows.
    std::vector<double> chances;
    std::vector<EmissionTarget> wide_targets, seen_targets;
    /// The paths of distant lights start where they enter this.
    Box<float> bounds;
    /// A pixel's width where camera rays start, and how much it grows with a unit of their length.
    float pixel_width = 0, pixel_angle = 0;
    /// The median of that width where they first hit.
    float usual_pixel_width = 0;
    /// Whether a transmitted camera ray may still see a background or a shadow catcher, which light paths know nothing
    /// of.
    bool sees_background = false;
};

}  // namespace glimt
