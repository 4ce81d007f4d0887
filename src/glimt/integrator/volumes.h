#pragma once

// What happens to a ray in a medium, on its way to its hit.

#include <glimt/integrator/light_sampling.h>
#include <glimt/integrator/roulette.h>
#include <glimt/medium/free_path.h>
#include <glimt/sampling/phase.h>

namespace glimt::inline GLIMT_ISA {

inline void scatter_in_medium(const Bounce& bounce, Path<Float> path, const Query<Float>& query, Float t,
                              Float anisotropy, Bool is_busy) {
    const Vector<Float> forward = query.ray.direction;
    const Point<Float> position = at(query.ray, select(is_busy, t, 0.0f));
    is_busy = is_busy && max_component(abs(position)) < 1e17f;
    const CacheEntry<Float> cache_entry =
        begin_vertex(bounce.world, path, cell_key(position, Vector<Float>{}), is_busy);
    if (bounce.sink.has_lobe_passes()) note_first_lobe(path, path_flag::first_volume);
    ChosenLight chosen =
        choose_light(bounce, path, cache_entry, {position}, query.time, [&](const auto& /*set*/, const auto& light) {
            const Float value = phase(anisotropy, forward, light.direction);
            return BsdfValue<Float>{grey(value), value};
        });
    shadow_roulette(bounce.world, path, chosen, is_busy);
    bounce.transparent_shadows.push(shadow_ray({{position, chosen.span}, chosen.t_max, query.time}, {}, path, chosen),
                                    is_busy && chosen.is_found);

    for_each_child(bounce, path, cache_entry, is_busy, [&](const Path<Float>& child, Bool goes_on) {
        const Vector<Float> turn = sample_phase(anisotropy, uniform2(child.sampler, dimension::direction));
        const Vector<Float> direction = normalize(to_world(basis_around(forward), turn));
        queue_path(bounce, after_scattering(child, direction, phase(anisotropy, {0.0f, 0.0f, 1.0f}, turn)),
                   {position, direction}, query.time, goes_on, long_path_in_media);
    });
}

/// Collects the medium's emission and scatters some of the paths. It gives the throughput of the others at their hits,
/// and zero for those.
[[gnu::noinline]] inline Spectrum<Float> sample_media(const Bounce& bounce, Batch batch) {
    const World& world = bounce.world;
    const Query<Float> query = gather(bounce.paths.queries.data(), batch.index);
    const Hit<Float> hit = gather(bounce.hits, batch.index);
    Path<Float> path = gather(bounce.paths.records.data(), batch.index);
    const MediumRecord<Float> medium = bounce.medium_of(path);
    const Float t_max = select(hit.instance == none, infinity<Float>, hit.t);

    if (const Bool emits = batch.is_busy && max_component(medium.source) > 0.0f; any(emits)) {
        const Float mass = column_along(world.media, medium, query.ray, t_max, Float(infinity<Float>), emits).mass;
        bounce.sink.add(path, path.throughput * emission(medium, mass), default_light_group, emits);
    }
    const FreePath<Float> free_path =
        sample_free_path(world.media, medium, query.ray, t_max, path.throughput, path.depth < world.max_depth,
                         uniform(path.sampler, dimension::free_path), batch.is_busy);
    path.throughput = path.throughput * free_path.weight;
    if (const Bool scatters = batch.is_busy && free_path.scatters; any(scatters)) {
        scatter_in_medium(bounce, path, query, free_path.t, medium.anisotropy, scatters);
    }
    return select(free_path.scatters, Spectrum<Float>{}, path.throughput);
}

/// The light that is left of shadow rays at their hits or ends.
[[gnu::noinline]] inline Spectrum<Float> media_transmittance(const Bounce& bounce, Batch batch) {
    const Query<Float> query = gather(bounce.paths.queries.data(), batch.index);
    const Hit<Float> hit = gather(bounce.hits, batch.index);
    const Path<Float> path = gather(bounce.paths.records.data(), batch.index);
    const MediumRecord<Float> medium = bounce.medium_of(path);
    const Float end = select(query.t_max < infinity<Float>, query.t_max, medium.sky_distance);
    const Column<Float> column =
        column_along(bounce.world.media, medium, query.ray, select(hit.instance == none, end, hit.t),
                     Float(infinity<Float>), batch.is_busy);
    return path.throughput * transmittance(medium, column.mass);
}

}  // namespace glimt::inline GLIMT_ISA
