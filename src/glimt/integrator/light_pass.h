#pragma once

// A light pass traces paths from the lights for a few samples of the picture. This is what the kernels read of it, and
// what its paths leave.

#include <glimt/integrator/light_sources.h>
#include <glimt/photon/allocation.h>
#include <glimt/photon/photon_map.h>

namespace glimt {

struct LightPass {
    /// Longer paths are left to path tracing, which bounds a pass's memory.
    static constexpr uint32_t max_depth = 32;

    const LightSources* sources = nullptr;
    const EmissionDistribution* emission = nullptr;
    /// Its light paths, and the samples that share them.
    float paths = 0, samples = 0;
    /// See `Allocation`.
    bool is_global = false;
    /// Whether camera paths may end in the irradiance cache.
    bool has_irradiance_cache = false;
    /// Whether camera paths merge with photons at all.
    bool merges = false;
    /// The view to which light paths are connected. Null if they are not.
    const View<float>* view = nullptr;
    /// The radius of a merge in pixels, the greatest that any has in the scene, and that in time.
    float pixel_radius = 0, max_radius = 0, time_radius = 0;
    /// Null if only the weights of MIS are wanted.
    const PhotonMap* photons = nullptr;
};

/// What a light path needs besides a `Path`. It never splits, so this stays in one place.
template <class F>
struct LightPathRecord {
    Point<F> first_hit;
    UintOf<F> light;
    /// Path tracing's étendue, in the two parts of `PathEtendue`. From its first rough vertex on, all is in the first.
    F etendue, nee_etendue;
    F per_range;
    UintOf<F> light_group;
};

/// A light path's shadow ray to the camera.
template <class F>
struct CameraConnection {
    /// In the frame.
    Vector2<F> point;
    /// For the filter.
    Vector2<F> u;
    PilotSample<F> sample;
};

/// Light for three sums of a film.
struct Splat {
    uint32_t first_sum;
    Rgb<float> light;
};

/// Some paths of a pass, for one worker.
struct LightPathBatch {
    /// The number of the first in its pass, and a record for each.
    uint32_t first = 0;
    std::vector<LightPathRecord<float>> records;
    /// These three are in an order that depends on the instruction set.
    std::vector<Photon<float>> photons{};
    std::vector<CameraConnection<float>> connections{};
    /// The light that reached the camera, as if for a film with a pixel for each connection.
    std::vector<Splat> splats{};
    uint64_t vertices = 0, caustic_vertices = 0;
};

/// Kernels grow these lists through code that is compiled once.
template <class Item>
void add_to(std::vector<Item>& list, const Item* more, size_t count);
void add_to(std::vector<Splat>& list, const Splat& splat);

inline namespace GLIMT_ISA {

template <template <class> class Record>
void add_lanes(std::vector<Record<float>>& list, const Record<Float>& records, Bool keep) {
    std::array<Record<float>, lane_count + 1> each;
    append(each.data(), records, keep);
    add_to(list, each.data(), __builtin_popcount(bits(keep)));
}

}  // namespace GLIMT_ISA
}  // namespace glimt
