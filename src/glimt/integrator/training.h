#pragma once

// Where paths meet the radiance cache: those of the picture read it, and training paths record what it is made from.

#include <glimt/integrator/bounce.h>

namespace glimt::inline GLIMT_ISA {

inline bool has_cache(const World& world) { return world.cache != nullptr; }
inline bool is_training(const World& world) { return world.training_vertices != nullptr; }

/// How much the light that it finds will show.
inline Float importance_of(const Path<Float>& path) { return mean(path.throughput) * path.roulette_scale; }

/// What stands for an entry where there is no cache.
inline CacheEntry<Float> default_entry() {
    CacheEntry<Float> entry{};
    for (Float& visibility : entry.visibility) visibility = 1.0f;
    return entry;
}

/// Calls `record(vertex, lane)` for the vertices at which training paths are.
void for_each_vertex(const World& world, const Path<Float>& path, Bool is_busy, auto record) {
    for_each_lane(is_busy, [&](int i) {
        const uint32_t vertex = lane(path.channel, i) / sums_per_vertex;
        record(world.training_vertices[lane(path.pixel, i) * vertices_per_path + vertex], i);
    });
}

/// From the channel of a training vertex's direct light, that of the next vertex's emission.
inline Uint next_vertex_channel(Uint channel) {
    constexpr uint32_t last = (vertices_per_path - 1) * sums_per_vertex;
    return select(channel < last, channel + (sums_per_vertex - direct_light_offset), last);
}

template <size_t Count>
[[gnu::noinline, gnu::flatten]] std::array<Uint, Count> cells_at(const World& world,
                                                                 const std::array<CellKey<Float>, Count>& keys) {
    return has_cache(world) ? cells_of(world.cache->cells, keys) : std::array<Uint, Count>{};
}

/// For paths that are about to scatter in that cell. A camera path takes its pixel's importance from the cache, and a
/// training path records the vertex.
[[gnu::noinline, gnu::flatten]] inline CacheEntry<Float> begin_vertex(const World& world, Path<Float>& path,
                                                                      const CellKey<Float>& key, Uint cell,
                                                                      Bool is_busy) {
    if (has_cache(world)) {
        const CacheEntry<Float> entry =
            gather(world.cache->entries, select(path.depth == 0U, cell, cell + CellTree::count));
        path.roulette_scale = path.roulette_scale * entry.importance;
        return entry;
    }
    if (is_training(world)) {
        const Float importance = importance_of(path);
        for_each_vertex(world, path, is_busy, [&](TrainingVertex& vertex, int i) {
            for (size_t axis = 0; axis < key.size(); ++axis) vertex.key[axis] = lane(key[axis], i);
            vertex.importance = max(lane(importance, i), 1e-12f);
        });
        path.channel = path.channel + direct_light_offset;
    }
    return default_entry();
}

inline CacheEntry<Float> begin_vertex(const World& world, Path<Float>& path, const CellKey<Float>& key, Bool is_busy) {
    return begin_vertex(world, path, key, cells_at<1>(world, {key})[0], is_busy);
}

}  // namespace glimt::inline GLIMT_ISA
