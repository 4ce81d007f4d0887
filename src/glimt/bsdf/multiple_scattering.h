#pragma once

// Multiple-scattering compensation (Kulla and Conty 2017): a lobe for the energy that single-scattering GGX loses, in
// proportion to cosine times loss. A rough surface loses it at every angle, so the lobe is sampled by the cosine. A
// polished one loses it only near the horizon, where such samples would be rare, so it is sampled uniformly.

#include <glimt/sampling/spectrum.h>
#include <glimt/sampling/warp.h>

namespace glimt::inline GLIMT_ISA {

/// The colour of that lobe, if facets reflect by Schlick's formula.
template <Real F>
Spectrum<F> multiple_scattering_tint(Spectrum<F> f0, F f90, F mean_loss) {
    const Spectrum<F> average = mix(f0, grey(f90), F(1.0f / 21));
    return average * average * (1.0f - mean_loss) / (grey(F(1)) - average * mean_loss);
}

template <Real F>
Mask<F> is_polished(F mean_loss) {
    return mean_loss < 0.06f;
}

/// In the hemisphere about +z.
template <Real F>
Vector<F> sample_multiple_scattering(F mean_loss, Vector2<F> u) {
    const F sine_squared = select(is_polished(mean_loss), u.x * (2.0f - u.x), u.x);
    const Vector2<F> disk = sample_disk<F>({sine_squared, u.y});
    return {disk.x, disk.y, select(is_polished(mean_loss), 1.0f - u.x, sqrt(1.0f - u.x))};
}

template <Real F>
F multiple_scattering_pdf(F mean_loss, F cosine) {
    return select(is_polished(mean_loss), F(0.5f / pi<F>), cosine_pdf(cosine));
}

}  // namespace glimt::inline GLIMT_ISA
