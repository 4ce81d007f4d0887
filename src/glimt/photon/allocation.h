#pragma once

// Chooses the techniques, and the number of light paths, with the least variance times cost. One pilot gives the second
// moment of every candidate (Grittmann et al. 2022, "Efficiency-aware multiple importance sampling for bidirectional
// rendering algorithms").

#include <glimt/simd/lanes.h>

#include <vector>

namespace glimt {

/// Light that a pilot's light path brought to the picture, before MIS. See integrator/etendue.h.
template <class F>
struct PilotSample {
    UintOf<F> path;
    F value;
    /// How many such it stands for, in the mean pixel.
    F count;
    /// Of `pilot_flag`.
    UintOf<F> flags;
    F path_etendue, first_etendue;
    std::array<F, 2> unused{};
};

namespace pilot_flag {
/// A shadow ray from a wide lobe finds the same light.
inline constexpr uint32_t diffuse_light = 1;
}  // namespace pilot_flag

inline namespace GLIMT_ISA {

/// The MIS weight of the technique that found it.
template <Real F>
F balance_weight(const PilotSample<F>& sample) {
    const F weight = sample.first_etendue / (sample.path_etendue + sample.first_etendue);
    return select(weight > 0.0f && sample.value > 0.0f && sample.value < infinity<F>, weight, F(0));
}

}  // namespace GLIMT_ISA

struct Allocation {
    static constexpr double least_rate = 1.0 / 64, most_rate = 16;

    /// Light paths for each camera sample.
    double rate = 0;
    /// Whether they carry all light, or caustics alone (Jensen 1996, "Global Illumination using Photon Maps").
    bool is_global = false;
    /// How many vertices a light path has, on average.
    double vertices = 0;
};

/// A pilot traces all techniques, as for one sample.
struct Pilot {
    std::vector<PilotSample<float>> samples;
    /// Of the frame.
    double pixels = 0;
    double light_paths = 0;
    /// For each light path: its rays and its vertices, and those of its vertices that are caustics.
    double light_rays = 0, vertices = 0, caustic_vertices = 0;
    /// For each camera path.
    double camera_rays = 0;
    /// The light that noise is measured against.
    double brightness = 0;
};

/// How many samples share a pass, at most: a power of two. And the light paths of a pass for that many.
[[nodiscard]] int samples_per_pass(const Allocation& allocation, double pixels);
[[nodiscard]] uint32_t paths_per_pass(const Allocation& allocation, double pixels, int samples);

/// The best with a rate of at least `least_rate`.
[[nodiscard]] Allocation allocate(const Pilot& pilot, double least_rate, bool may_be_global);

/// How much more such light paths would lower the variance under that allocation, up to a factor.
[[nodiscard]] double need_for(const PilotSample<float>& sample, const Pilot& pilot, const Allocation& allocation);

}  // namespace glimt
