#pragma once

#include <glimt/light/light_sample.h>
#include <glimt/medium/emitter.h>

#include <span>

namespace glimt::inline GLIMT_ISA {

/// A point of each lane's volume. Its `pdf` is only for MIS: see `VolumeEmitter::size`.
template <Real F>
[[gnu::noinline]] LightSample<F> sample_volume(std::span<const VolumeEmitter> volumes, UintOf<F> index, Point<F> from,
                                               Vector2<F> u) {
    LightSample<F> light{};
    Vector<F> intensity{};
    F size = 1.0f;
    for_each_lane(all_lanes<F>(), [&](int i) {
        const VolumeEmitter& volume = volumes[lane(index, i)];
        const VolumeEmitter::Sample point = volume.sample(lane(u, i));
        set_lane(light.span, i, cast<float>(point.position - cast<double>(lane(from, i))));
        set_lane(intensity, i, Vector<float>{point.intensity.r, point.intensity.g, point.intensity.b});
        set_lane(size, i, volume.size);
        light.medium = select(index == lane(index, i), UintOf<F>(volume.medium), light.medium);
    });
    const F squared = length_squared(light.span);
    light.direction = normalize(light.span, {F(0), F(0), F(1)});
    light.pdf = squared / square(size);
    light.weight = select(light.pdf > 1e-12f, Spectrum<F>{intensity.x, intensity.y, intensity.z} * (1.0f / squared),
                          Spectrum<F>{});
    return light;
}

}  // namespace glimt::inline GLIMT_ISA
