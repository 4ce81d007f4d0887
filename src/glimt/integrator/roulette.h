#pragma once

// Russian roulette and splitting.

#include <glimt/integrator/training.h>

#include <numbers>

namespace glimt::inline GLIMT_ISA {

inline constexpr uint32_t exponent_of_one = 127;

/// Of the nearest power of two, as a float holds it.
inline Uint exponent_near(Float x) { return std::bit_cast<Uint>(x * std::numbers::sqrt2_v<float>) >> 23; }
inline Float one_over_power(Uint exponent) { return std::bit_cast<Float>((2 * exponent_of_one - exponent) << 23); }

/// Calls `visit(lanes)` 2^`doublings` times, with `sampler` at another sample each time. The parts of a pixel's samples
/// are numbered without gaps, so they are as well stratified as those.
void for_each_part(Sampler<Float>& sampler, Uint doublings, Bool is_busy, auto visit) {
    const Uint count = Uint(1U) << doublings, spacing = (Uint(1U << 31) >> doublings) << 1;
    sampler = {sampler.stream ^ doublings, sampler.reversed_index >> doublings};
    for (uint32_t i = 1; any(is_busy); ++i) {
        visit(is_busy);
        is_busy = is_busy && Uint(i) < count;
        sampler.reversed_index = sampler.reversed_index + spacing;
    }
}

/// Calls `take(part, lanes)` for each light sample, with its share of the path.
void for_each_light_sample(const Path<Float>& path, const CacheEntry<Float>& entry, Bool is_busy, auto take) {
    const Float wanted = importance_of(path) * entry.light_samples;
    const Uint exponent = exponent_near(select(wanted > 1.0f, min(wanted, float{max_light_samples}), 1.0f));
    Path<Float> part = path;
    part.throughput = path.throughput * one_over_power(exponent);
    for_each_part(part.sampler, exponent - exponent_of_one, is_busy, [&](Bool lanes) { take(part, lanes); });
}

/// Calls `go_on(child, lanes)` for each path that goes on. Their number is a power of two; or there is one,
/// whose chance is one over a power of two. Where it `keeps_one`, there is just one.
void for_each_child(const Bounce& bounce, const Path<Float>& parent, const CacheEntry<Float>& entry, Bool keeps_one,
                    Bool is_busy, auto go_on) {
    Path<Float> child = parent;
    Uint doublings = 0U;
    if (has_cache(bounce.world)) {
        const Float importance = importance_of(parent), splits = importance * entry.splitting;
        const Float wanted =
            select(keeps_one, 1.0f, select(splits > 1.0f, splits, min(importance * entry.survival, 1.0f)));
        const Uint exponent = exponent_near(clamp(wanted, 0x1p-8f, float{max_splitting}));
        const Bool is_roulette = exponent < exponent_of_one;
        const Uint halvings = select(is_roulette, exponent_of_one - exponent, 0U);
        doublings = select(is_roulette, 0U, exponent - exponent_of_one);
        const auto [stream, reversed_index] = parent.sampler;
        const Uint u_bits = hash(stream, dimension::roulette) ^ reversed_index;
        is_busy = is_busy && (u_bits & ~(Uint(UINT32_MAX) >> halvings)) == 0U;
        child.throughput = parent.throughput * one_over_power(exponent);
        child.sampler = {hash(stream, exponent), reversed_index << halvings};
    } else if (is_training(bounce.world)) [[unlikely]] {
        child.channel = next_vertex_channel(parent.channel);
    }
    for_each_part(child.sampler, doublings, is_busy, [&](Bool lanes) { go_on(child, lanes); });
}

/// The depths from which a path counts as long. Light takes thousands of steps to leave a dense cloud.
inline constexpr uint32_t long_path_on_surfaces = 128, long_path_in_media = 1024;

/// Russian roulette for paths that lose no light. The chance to get n times as deep as `long_depth` is 1 / n^2, so the
/// mean depth is at most twice that. The gain is kept out of the importance, or splitting would undo it.
inline Bool survives_depth(Path<Float>& path, uint32_t long_depth) {
    const Float chance = select(path.depth < long_depth, 1.0f, 1.0f - 2.0f / to_float(path.depth));
    path.throughput = path.throughput * (1.0f / chance);
    path.roulette_scale = path.roulette_scale * chance;
    const Sampler<Float> sampler{hash(path.sampler.stream, path.depth), path.sampler.reversed_index};
    return uniform(sampler, dimension::long_path) < chance;
}

/// Queues a path's next ray. Without a cache, Russian roulette may end one that is past its first bounce and carries
/// less than a quarter of its light.
inline void queue_path(const Bounce& bounce, Path<Float> path, const Ray<Float>& ray, Float time, Bool is_busy,
                       uint32_t long_depth) {
    if (bounce.world.max_depth == none && any(path.depth >= long_depth)) [[unlikely]] {
        is_busy = is_busy && survives_depth(path, long_depth);
    }
    const Float weight = max_component(path.throughput);
    if (!has_cache(bounce.world)) {
        const Float chance = select(path.depth < 2U, 1.0f, min(4.0f * (weight * path.roulette_scale), 1.0f));
        is_busy = is_busy && uniform(path.sampler, dimension::roulette) < chance;
        path.throughput = path.throughput * (1.0f / chance);
    }
    path.sampler = branch(path.sampler, branch_of::next_vertex);
    const Bool is_finite = length_squared(ray.direction) > 0.0f && max_component(abs(ray.origin)) < 1e17f;
    bounce.next_paths.push({{ray, infinity<Float>, time}, path}, is_busy && weight > 0.0f && is_finite);
}

}  // namespace glimt::inline GLIMT_ISA
