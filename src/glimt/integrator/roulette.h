#pragma once

#include <glimt/integrator/queues.h>

namespace glimt::inline GLIMT_ISA {

/// Queues a path's next ray, unless Russian roulette ends it: past its first bounce, that may happen to a path that
/// carries less than a quarter of its light.
inline void send_on(const Bounce& bounce, Path<Float> path, const Ray<Float>& ray, Float time, Bool is_busy) {
    const Float weight = max_component(path.throughput);
    const Float chance = select(path.depth < 2U, 1.0f, min(4.0f * (weight * path.refraction_gain), 1.0f));
    const Bool survives = weight > 0.0f && uniform(path.sampler, decision::roulette) < chance;
    path.throughput = path.throughput * (1.0f / chance);
    path.sampler = branch(path.sampler, 0);
    const Bool is_sound = length_squared(ray.direction) > 0.0f && max_component(abs(ray.origin)) < 1e17f;
    bounce.next_paths.push({ray, infinity<Float>, time}, path, is_busy && survives && is_sound);
}

/// A ray that grazes a surface might meet it without end.
inline Bool is_stuck(const Path<Float>& path) { return path.passage >= 4096 * one_crossing; }

}  // namespace glimt::inline GLIMT_ISA
