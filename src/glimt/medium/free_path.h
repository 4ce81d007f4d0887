#pragma once

// Free-path sampling with spectral MIS: one colour channel picks the distance, and the weight is that of all three
// (Chiang, Kutz and Burley 2016, "Practical and Controllable Subsurface Scattering for Production Path Tracing").

#include <glimt/medium/media.h>
#include <glimt/sampling/warp.h>
#include <glimt/simd/exponential.h>

namespace glimt {

template <class F>
struct FreePath {
    /// Whether it ends by scattering, at `t`. If not, it goes the whole way.
    Mask<F> scatters;
    F t;
    /// The factor of the path's throughput.
    Spectrum<F> weight;
};

inline namespace GLIMT_ISA {

/// Beer's law.
template <Real F>
Spectrum<F> transmittance(const MediumRecord<F>& medium, F mass) {
    return exp32(medium.extinction * -mass);
}

/// The light that a column gives off towards its start.
template <Real F>
Spectrum<F> emission(const MediumRecord<F>& medium, F mass) {
    const auto seen_mass = [&](F extinction) {
        const F opaque = min(mass, 100.0f / extinction), depth = extinction * opaque;
        return opaque * seen_share(depth, exp32(-depth));
    };
    const auto [r, g, b] = medium.extinction;
    return medium.source * Spectrum<F>{seen_mass(r), seen_mass(g), seen_mass(b)};
}

/// A channel that only absorbs, and a path that may not scatter, go the whole way and are dimmed without noise.
template <Real F>
FreePath<F> sample_free_path(const Media& media, const MediumRecord<F>& medium, const Ray<F>& ray, F t_max,
                             Spectrum<F> throughput, Mask<F> may_scatter, F u, Mask<F> is_busy) {
    const auto rate_of = [&](F scattering, F extinction) {
        return select(may_scatter && scattering > 0.0f, extinction, F(0));
    };
    const Spectrum<F> rates{rate_of(medium.scattering.r, medium.extinction.r),
                            rate_of(medium.scattering.g, medium.extinction.g),
                            rate_of(medium.scattering.b, medium.extinction.b)};
    const Spectrum<F> chances = throughput * (1.0f / (throughput.r + throughput.g + throughput.b));
    const Choice<F> red = choose(u, chances.r);
    const Choice<F> green = choose(red.rest, select(chances.g > 0.0f, chances.g / (chances.g + chances.b), F(0)));
    const F rate = select(red.yes, rates.r, select(green.yes, rates.g, rates.b));
    const F depth = -log32(1.0f - select(red.yes, red.rest, green.rest));
    const F wanted = select(rate > 0.0f, abs(depth) / rate, F(infinity<F>));

    const Column<F> column = column_along(media, medium, ray, t_max, wanted, is_busy);
    const Mask<F> scatters = column.t < t_max;
    const Spectrum<F> densities = chances * exp32(rates * -column.mass) * select(scatters, rates, grey(F(1)));
    const F density = densities.r + densities.g + densities.b;
    const Spectrum<F> value = transmittance(medium, column.mass) * select(scatters, medium.scattering, grey(F(1)));
    return {scatters, column.t, select(density > 0.0f, value * (1.0f / density), Spectrum<F>{})};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
