#pragma once

// What training paths record. Each has a pixel of its own on a film with two channels for each vertex: the emission
// that the ray to the vertex found, and the light of its shadow ray.

#include <glimt/film/film.h>
#include <glimt/learn/cell_tree.h>
#include <glimt/learn/irradiance_cache.h>

#include <span>

namespace glimt {

/// The last takes all further scatterings, and is not learned from.
inline constexpr uint32_t vertices_per_path = 16;
/// Among a pixel's sums: those of one vertex, and where its direct light starts.
inline constexpr uint32_t sums_per_vertex = 6, direct_light_offset = 3;
/// Each light group has as many again.
inline constexpr uint32_t sums_per_path = vertices_per_path * sums_per_vertex;

struct TrainingVertex {
    CellKey<float> key;
    /// The path's importance on arrival; zero if it did not come so far.
    float importance;
    /// What its shadow ray would bring if nothing were in the way, and from which set of lights.
    float unshadowed;
    uint32_t light_set;
    /// At a shadow catcher, what its shadow ray and its next ray would bring with nothing in the way. These are control
    /// variates: only the difference from them is noise in the picture.
    float direct_control, indirect_control;
    /// Zero unless the irradiance cache learns from its next ray: its cell there, and the throughput of that ray.
    IrradianceCell<float> irradiance_cell{};
    Rgb<float> diffuse_throughput{};
    /// Whether that cache stood in for its next ray.
    bool ends_in_cache = false;
};

struct TrainingPaths {
    /// Those of path i start at i times `vertices_per_path`.
    std::vector<TrainingVertex> vertices;
    Film film;
};

/// With room for `count` paths.
[[nodiscard]] TrainingPaths make_training_paths(uint32_t count, double units_per_radiance, uint32_t light_groups);

/// Those that can be learned from.
[[nodiscard]] std::span<TrainingVertex> vertices_of(TrainingPaths& paths, uint32_t path);

/// Of three sums, which it leaves zero.
[[nodiscard]] Rgb<float> take_light(Film& film, size_t first_sum);

}  // namespace glimt
