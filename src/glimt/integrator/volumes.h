#pragma once

// What happens to a ray in a medium, on its way to its hit.

#include <glimt/integrator/emission.h>
#include <glimt/integrator/light_tracing.h>
#include <glimt/integrator/media_sum.h>
#include <glimt/integrator/merging.h>
#include <glimt/integrator/photons.h>
#include <glimt/integrator/roulette.h>
#include <glimt/integrator/visibility.h>
#include <glimt/sampling/phase.h>

namespace glimt::inline GLIMT_ISA {

/// Queues the next ray of a path that scatters at the query's origin. `note(path, lobe)` gives those that go on.
void continue_in_medium(const Bounce& bounce, const Path<Float>& arrived, const Query<Float>& query, Float anisotropy,
                        auto note) {
    const Vector<Float> turn = sample_phase(anisotropy, uniform2(arrived.sampler, dimension::direction));
    const Vector<Float> direction = normalize(to_world(basis_around(query.ray.direction), turn));
    const Float value = phase(anisotropy, {0.0f, 0.0f, 1.0f}, turn);
    Path<Float> path = after_scattering(arrived, direction, value);
    const Bool goes_on = note(path, lobe_in_medium(value));
    queue_path(bounce, path, {query.ray.origin, direction}, query.time, goes_on, long_path_in_media);
}

/// For a light path that has come `reach` to the query's origin.
[[gnu::noinline]] inline void scatter_light_in_medium(const Bounce& bounce, const Path<Float>& arrived,
                                                      const Query<Float>& query, Float reach, Float anisotropy,
                                                      Bool is_busy) {
    const World& world = bounce.world;
    const auto [position, forward] = query.ray;
    note_first_hit(world, arrived, position, is_busy);
    const Photon<Float> photon =
        photon_at(world, arrived, position, -forward, reach, query.time, photon_flag::in_medium);
    store(world, arrived, photon, is_busy);
    if (world.light_pass->view != nullptr) {
        const CameraSample camera = sample_camera(world, position, arrived.sampler);
        const Float value = phase(anisotropy, forward, camera.direction);
        Path<Float> path = arrived;
        path.flags = (arrived.flags & path_flag::wavelength) | path_flag::first_volume;
        path.diffuse_share = {};
        connect_to_camera(bounce, path, photon, camera, grey(value), lobe_in_medium(value), no_lanes<Float>(), position,
                          is_busy);
    }
    continue_in_medium(bounce, arrived, query, anisotropy, [&](Path<Float>& path, const Lobe& lobe) {
        return note_light_vertex(world, path, photon, lobe, no_lanes<Float>(), is_busy);
    });
}

/// For a camera path that scatters at the query's origin.
inline void scatter_in_medium(const Bounce& bounce, Path<Float> path, const Query<Float>& query,
                              const MediumRecord<Float>& medium, Bool is_busy) {
    const World& world = bounce.world;
    const LightPass* pass = world.light_pass;
    const Point<Float> position = query.ray.origin;
    const CacheEntry<Float> cache_entry = begin_vertex(world, path, cell_key(position, Vector<Float>{}), is_busy);
    if (bounce.sink.has_lobe_passes()) note_first_lobe(path, path_flag::first_volume);
    ChosenLight chosen =
        choose_light(bounce, path, cache_entry, {position}, query.time, [&](const auto& /*set*/, const auto& light) {
            const Float value = phase(medium.anisotropy, query.ray.direction, light.direction);
            return BsdfValue<Float>{grey(value), value};
        });
    FirstTechnique first{};
    if (pass != nullptr) {
        first = first_technique(*pass, has(path, path_flag::direct_view), path.length, mean(medium.scattering));
        if (const Bool merges = is_busy && !has(path, path_flag::past_first) && !first.is_light_tracing;
            pass->merges && any(merges)) {
            probe_ball(world, path, query, first.radius, merges);
            merge_in_medium(bounce, path, query, first,
                            scattering_around(bounce, path, query.ray, first.radius, merges), medium.anisotropy,
                            merges);
        }
        share_with_light_paths(world, path, position, first, lobe_in_medium(chosen.value.r), chosen);
    }
    shadow_roulette(world, path, chosen, is_busy);
    bounce.transparent_shadows.push(shadow_ray({{position, chosen.span}, chosen.t_max, query.time}, {}, path, chosen),
                                    is_busy && chosen.is_found);

    for_each_child(bounce, path, cache_entry, no_lanes<Float>(), is_busy, [&](const Path<Float>& child, Bool goes_on) {
        continue_in_medium(bounce, child, query, medium.anisotropy, [&](Path<Float>& next, const Lobe& lobe) {
            if (pass != nullptr) note_vertex(next, first, lobe);
            return goes_on;
        });
    });
}

/// A grid is a light too, so each piece of the ray is weighed against light sampling.
[[gnu::noinline]] inline void collect_medium_emission(const Bounce& bounce, const Path<Float>& path,
                                                      const MediumRecord<Float>& medium, const Ray<Float>& ray,
                                                      Float t_max, Bool is_busy) {
    const Media& media = bounce.world.media;
    const Bool has_grid = medium.grid != none;
    Spectrum<Float> light =
        emission(medium, column_along(media, medium, ray, t_max, Float(infinity<Float>), is_busy && !has_grid).mass);
    const Float pdf = mis_pdf(path);
    for_each_lane(is_busy && has_grid, [&](int i) {
        const uint32_t grid = lane(medium.grid, i), emitter = media.emitter_of_grid[grid];
        const Ray<float> own{lane(ray.origin, i), lane(ray.direction, i)};
        Rgb<float> seen{};
        if (emitter != none) {
            const float size = media.emitters[emitter].size, before = lane(path.travelled, i);
            const float chance =
                chance_of(tree_of(bounce.world.lights, LightSet::Kind::Volume), emitter, at(own, -before));
            seen = media.grids[grid].emission(cast<double>(own), lane(t_max, i), lane(medium.extinction, i),
                                              {before, size * sqrt(lane(pdf, i) / chance), size / 16});
        }
        light = select(lane_numbers() == static_cast<uint32_t>(i), medium.source * cast<Float>(seen), light);
    });
    bounce.sink.add(path, path.throughput * light, default_light_group,
                    is_busy && !(has_grid && is_from_catcher(path)));
}

/// Collects the medium's emission and scatters some of the paths. It gives the throughput of the others at their hits,
/// and zero for those. `skipped_at` is the `Retracer`'s. It and `hidden` may be null.
[[gnu::noinline]] inline Spectrum<Float> sample_media(const Bounce& bounce, Batch batch, const float* skipped_at,
                                                      const HiddenSolids* hidden) {
    const World& world = bounce.world;
    const Query<Float> query = gather(bounce.paths.queries.data(), batch.index);
    const Hit<Float> hit = gather(bounce.hits, batch.index);
    Path<Float> path = gather(bounce.paths.records.data(), batch.index);
    const Float t_max = select(hit.instance == none, infinity<Float>, hit.t);

    if (world.media.brightness > 0 && !traces_light_paths(world)) {
        for_each_medium(bounce, path, [&](const MediumRecord<Float>& own, uint32_t layer, Float /*u*/) {
            const Bool emits = batch.is_busy && max_component(own.source) > 0.0f;
            if (!any(emits)) return;
            collect_medium_emission(bounce, path, own, query.ray,
                                    free_path_in_others(bounce, path, layer, query.ray, t_max, emits), emits);
        });
    }
    const auto [free_path, medium] = sample_collision(bounce, path, query.ray, t_max, batch.is_busy);
    path.throughput = path.throughput * free_path.weight;
    if (const Bool scatters = batch.is_busy && free_path.scatters; any(scatters)) {
        const Float t = select(scatters, free_path.t, 0.0f);
        const Query<Float> there{{at(query.ray, t), query.ray.direction}, query.t_max, query.time};
        const Bool is_busy = scatters && max_component(abs(there.ray.origin)) < 1e17f;
        Path<Float> arrived = path;
        if (traces_light_paths(world)) {
            scatter_light_in_medium(bounce, arrived, there, t, medium.anisotropy, is_busy);
        } else {
            arrived.length = path.length + t;
            if (skipped_at != nullptr) {
                Float distance = 0.0f;
                for (int i = 0; i < lane_count; ++i) set_lane(distance, i, skipped_at[lane(batch.index, i)]);
                note_skipped_surface(arrived, distance < t);
            }
            for_each_path(batch, hidden != nullptr ? is_busy : no_lanes<Float>(), [&](int i, uint32_t index) {
                set_lane(arrived.medium_stack, i, hidden->stack_at(index, lane(t, i)));
            });
            scatter_in_medium(bounce, arrived, there, medium, is_busy);
        }
    }
    return select(free_path.scatters, Spectrum<Float>{}, path.throughput);
}

}  // namespace glimt::inline GLIMT_ISA
