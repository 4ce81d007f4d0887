#pragma once

// The records of the rays that are under way.

#include <glimt/accel/accelerator.h>
#include <glimt/bsdf/wavelengths.h>
#include <glimt/sampling/sobol.h>
#include <glimt/sampling/spectrum.h>

namespace glimt {

template <class F>
struct Path {
    Spectrum<F> throughput;
    /// The density with which the ray's direction was sampled, for MIS.
    F pdf;
    /// For the next vertex.
    Sampler<F> sampler;
    /// Where its light goes: a pixel and a channel's offset, on the film of its worker's `Sink`. The sample clamp's
    /// film has a pixel for each sample. Training paths and light paths have one each, the former with channels for
    /// each vertex.
    UintOf<F> pixel, channel;
    /// Scatterings so far.
    UintOf<F> depth;
    /// Its number among the worker's `MediumStacks`.
    UintOf<F> medium_stack;
    /// Scales throughput for Russian roulette and splitting only: the pixel's importance times eta^2 (Pharr et al.,
    /// "Physically Based Rendering", 4th edition, section 13.4).
    F roulette_scale;
    /// Of `path_flag`.
    UintOf<F> flags;
    /// For MIS with shadow rays that cross glass, since the last vertex that sampled the lights: the direction in which
    /// it left, the apparent distance from there, and the distance that it has gone while `bent`.
    Vector<F> heading;
    F travelled, detour;
    /// For the lobe passes: the share of its light that its first scattering reflected or transmitted diffusely.
    Spectrum<F> diffuse_share;
    /// These are kept only with a light pass: see etendue.h. The distance from its start to that of its ray; the width
    /// of its last rough lobe; and the étendue of the technique that takes a light path.
    F length{}, lobe_width{}, first_etendue{};
    /// For the irradiance cache: the radius over which its last rough lobe has spread it (Bekaert et al. 2003, "A
    /// Custom Designed Density Estimation Method for Light Transport").
    F footprint{};
};

namespace path_flag {
/// It is still seen as the camera sees: it has only been transmitted, by lobes that are `is_sharp`.
inline constexpr uint32_t camera = 1 << 0;
/// The same, but it may also have been reflected by such lobes.
inline constexpr uint32_t specular = 1 << 1;
/// Its direction is from the camera or a delta lobe, so light sampling could not have found it.
inline constexpr uint32_t delta = 1 << 2;
/// Its last vertex that sampled the lights was on a shadow catcher.
inline constexpr uint32_t from_catcher = 1 << 3;
/// It has crossed flat glass since that vertex; and it is inside that glass, or no longer on its `heading`.
inline constexpr uint32_t behind_glass = 1 << 4, bent = 1 << 5;
/// That vertex was within a solid; and glass has turned the ray since. See immersed_light.h.
inline constexpr uint32_t immersed = 1 << 6, emerged = 1 << 7;

/// It has passed a shadow catcher, and finds what is behind that; or it measures the light that falls on one.
inline constexpr uint32_t behind_catcher = 1 << 8, measures_catcher = 1 << 9;
/// It is a camera ray in a pixel where the studio's shadow has faded out, so a catcher need not measure anything.
inline constexpr uint32_t shadow_faded = 1 << 15;
/// Its first scattering, but for the `diffuse_share`. They are set only for the lobe passes.
inline constexpr uint32_t first_reflection = 1 << 10, first_transmission = 1 << 11, first_volume = 1 << 12;
inline constexpr uint32_t first_lobe = first_reflection | first_transmission | first_volume;

/// A light path's shadow ray could come this way to the camera.
inline constexpr uint32_t direct_view = 1 << 13;
/// A camera path has had its first rough vertex.
inline constexpr uint32_t past_first = 1 << 14;
/// Either kind has had one vertex with a wide lobe besides that one; and two or more.
inline constexpr uint32_t one_wide_lobe = 1 << 21, two_wide_lobes = 1 << 22, past_wide = one_wide_lobe | two_wide_lobes;
/// Its last rough vertex was its first, and the direct light there is left to path tracing.
inline constexpr uint32_t direct_by_path_tracing = 1 << 16;
/// A light path has had a rough vertex; and was direct light on a wide lobe there, so it is no caustic.
inline constexpr uint32_t past_rough = 1 << 17, diffuse_light = 1 << 18;
/// A point of its kernel in a medium lay behind a surface: see `probe_ball`.
inline constexpr uint32_t kernel_blocked = 1 << 20;
/// A training path has had a vertex that the irradiance cache learns from.
inline constexpr uint32_t has_filled_cache = 1 << 19;

/// The top bits are its entry in `wavelengths`. Its throughput leaves that weight out: see `with_wavelength_weight`.
inline constexpr int wavelength_shift = 23;
inline constexpr uint32_t wavelength = wavelength_count << wavelength_shift;
/// Those that it keeps to its end.
inline constexpr uint32_t permanent = behind_catcher | measures_catcher | first_lobe | past_first | past_wide |
                                      past_rough | diffuse_light | kernel_blocked | has_filled_cache | wavelength;
}  // namespace path_flag

/// What a shadow ray needs besides a path, to go through flat glass: see shadow_rays.h.
template <class F>
struct LightConnection {
    /// Where it is to end, and how far that is from its start: infinite for a sun or a sky.
    Point<F> target;
    F distance;
    /// How the cosines at its two ends change with its direction, relative to their product.
    Vector<F> cosine_gradient;
    /// Its share of the first ray, by Fresnel's equations alone.
    F share;
    /// The apparent length of its way so far, across and in the plane of incidence, and what a unit of length adds.
    Vector2<F> apparent, apparent_rate;
    /// The BSDF's density over the light's.
    F pdf_ratio;
    UintOf<F> light_group;
    /// As in `LightSample`.
    UintOf<F> medium;
    F unused{};
};

/// The sampler's dimensions at the camera, and at each vertex. Each has its own, whether or not a path uses it.
namespace dimension {
inline constexpr uint32_t pixel_point = 0, lens_point = 1, time = 2;
inline constexpr uint32_t light_point = 0, light_member = 1, light_set = 2, direction = 3, side = 4, roulette = 5;
inline constexpr uint32_t mix = 6, free_path = 7, long_path = 8, merge = 9, kernel_point = 15, kernel_depth = 16;
inline constexpr uint32_t wavelength = 18, walk_technique = 19, walk_distance = 20;
/// A light path's start has these too, and its vertices the last two.
inline constexpr uint32_t target = 10, target_depth = 11, connection_lens = 13, connection_filter = 14;
}  // namespace dimension

/// The samplers that branch off at a vertex.
namespace branch_of {
inline constexpr uint32_t next_vertex = 0, split_off = 1, shadow_ray = 2, nested_mix = 3, immersed_light = 4,
                          random_walk = 5, medium_layer = 6, medium_emission = 7;
}  // namespace branch_of

inline namespace GLIMT_ISA {

// These two are kept in vectors, whose code must not be shared between instruction sets.
template <class F>
struct PathRay {
    Query<F> query;
    Path<F> path;
};

/// In a world with transparent shadows: a path that samples no direction, and whose throughput is the light.
template <class F>
struct ShadowRay {
    Query<F> query;
    Path<F> path;
    LightConnection<F> connection;
};

template <class F>
Mask<F> has(const Path<F>& path, uint32_t flags) {
    return (path.flags & flags) != 0U;
}

inline Uint flags_if(Bool mask, uint32_t flags) { return select(mask, Uint(flags), 0U); }

/// Light that a path finds, in the colour of its wavelength. Applying that last keeps it out of Russian roulette, alpha
/// and the albedo.
inline Spectrum<Float> with_wavelength_weight(Spectrum<Float> light, Uint flags) {
    const Uint entry = flags >> path_flag::wavelength_shift;
    if (!any(entry != 0U)) [[likely]] {
        return light;
    }
    return light * gather(wavelengths(), entry).weight;
}

/// The path once it has scattered into `direction`, which was sampled with the density `pdf`.
inline Path<Float> after_scattering(Path<Float> path, Vector<Float> direction, Float pdf) {
    path.pdf = pdf;
    path.depth = path.depth + 1U;
    path.flags = path.flags & path_flag::permanent;
    path.heading = direction;
    path.travelled = path.detour = 0.0f;
    return path;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
