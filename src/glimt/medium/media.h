#pragma once

// A medium's coefficients are constants times a density, so all that matters of a ray is the mass of its column.

#include <glimt/geometry/box.h>
#include <glimt/medium/emitter.h>
#include <glimt/sampling/spectrum.h>
#include <glimt/scene/medium.h>
#include <glimt/simd/records.h>

#include <span>

namespace glimt {

template <class F>
struct MediumRecord {
    Spectrum<F> extinction;
    F anisotropy;
    Spectrum<F> scattering;
    /// An index into `Media::grids`, or `none`.
    UintOf<F> grid;
    /// The radiance that a unit of mass adds.
    Spectrum<F> source;
    /// How much of it lies before a sun or a sky, for a shadow ray.
    F sky_distance;
    /// Without a grid, the density is 1 where dot(up, p) < top.
    Vector<F> up;
    F top;
};

/// A scene's media, by their `medium_id`.
struct Media {
    std::vector<MediumRecord<float>> records;
    std::vector<Grid> grids;
    /// The grids that emit, and for each grid an index into these, or `none`.
    std::vector<VolumeEmitter> emitters;
    std::vector<uint32_t> emitter_of_grid;
    /// The id of the medium around the cameras.
    uint32_t atmosphere = 0;
    /// The greatest radiance that a medium gives off.
    double brightness = 0;
};

/// For rays relative to `world_origin`, among shapes within `bounds`. Throws `Error` if there are too many.
[[nodiscard]] Media compile_media(std::span<const Medium> media, std::optional<uint32_t> atmosphere,
                                  Point<double> world_origin, const Box<float>& bounds);

inline namespace GLIMT_ISA {

/// Stands for the mass of an endless column, so that a coefficient of zero still lets all light through.
inline constexpr float endless = 1e30f;

/// The column of a ray of unit speed up to `t_max`, or the one with exactly the mass `enough` if that is shorter.
template <Real F>
Column<F> column_along(const Media& media, const MediumRecord<F>& medium, const Ray<F>& ray, F t_max, F enough,
                       Mask<F> is_busy) {
    const F headroom = medium.top - dot(medium.up, as<Vector>(ray.origin)), climb = dot(medium.up, ray.direction);
    const F start = select(headroom > 0.0f, F(0), select(climb < 0.0f, min(headroom / climb, F(endless)), F(endless)));
    const F end = min(min(t_max, F(endless)), select(climb > 0.0f, headroom / climb, F(endless)));
    const F mass = max(end - start, F(0));
    Column<F> column{min(mass, enough), select(enough < mass, start + enough, t_max)};
    for_each_lane(is_busy && medium.grid != none, [&](int i) {
        const Ray<double> one{cast<double>(lane(ray.origin, i)), cast<double>(lane(ray.direction, i))};
        const Column<double> found = media.grids[lane(medium.grid, i)].column(one, lane(t_max, i), lane(enough, i));
        set_lane(column.mass, i, static_cast<float>(min(found.mass, double{endless})));
        set_lane(column.t, i, static_cast<float>(found.t));
    });
    return column;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
