#pragma once

// A camera path that goes below a surface. It comes out at a white diffuse vertex, which samples the lights and merges
// as any other does. Light paths take no walks.

#include <glimt/integrator/shading_point.h>
#include <glimt/integrator/training.h>

namespace glimt::inline GLIMT_ISA {

/// For `arrived`, a part of the point's path whose sample is from the subsurface lobe.
[[gnu::noinline]] inline void begin_walk(const Bounce& bounce, const ShadingPoint& point, const Path<Float>& arrived,
                                         const BsdfSample<Float>& scattered, Spectrum<Float> color, Bool is_busy) {
    const World& world = bounce.world;
    const Surface<Float>& surface = point.surface;
    const Uint slot = gather(world.materials.layers, point.material.slot).rare_slot;
    const auto [r, g, b] =
        evaluate(gather(world.materials.rare_layers, slot).subsurface_radius, world.textures, texture_point(surface));
    // A walk starts an error bound below the surface, which must be a small part of its steps.
    const auto bounded = [&](Float radius) { return clamp(radius, max(256.0f * surface.error_bound, 1e-18f), 1e12f); };

    Vector<Float> direction = normalize(to_world(point.frame, scattered.wi));
    direction = direction - point.near_side * (2.0f * max(dot(direction, point.near_side), 0.0f));
    Path<Float> path = after_scattering(arrived, direction, infinity<Float>);
    path.throughput = path.throughput * scattered.weight;
    path.sampler = branch(arrived.sampler, branch_of::next_vertex);
    path.length = point.length;
    path.first_etendue = 0.0f;
    if (bounce.sink.has_lobe_passes())
        note_first_lobe(path, path_flag::first_reflection, scattered.weight, scattered.weight);

    const WalkMedium<Float> medium = make_walk_medium(color, {bounded(r), bounded(g), bounded(b)}, path.throughput);
    const Vector2<Float> u = uniform2(arrived.sampler, dimension::walk_technique);
    const WalkTechnique<Float> technique = pick_technique(medium, u.x);
    const Float cosine = dot(direction, point.near_side);
    bounce.walks.push({{{point.far_origin, direction}, sample_walk_distance(technique, cosine, u.y), point.time},
                       {point.near_side, technique, 0.0f, 0.0f, branch(arrived.sampler, branch_of::random_walk),
                        gather(world.primitives.instances, surface.instance).object, 0U},
                       {exit_at(surface, point.near_side, gather(bounce.hits, point.index), point.time, path), medium,
                        cosine, point.far_origin, select(point.from_behind, Float(-1), Float(1))}},
                      is_busy && max_component(path.throughput) > 0.0f);
}

/// Makes the point where a walk leaves white and diffuse. The walk counts as one scattering, with that one.
inline void prepare_exit(ShadingPoint& point) {
    point.path.depth = point.path.depth - 1U;
    point.material.color = {grey(Float(1))};
    point.material.transmittance = {};
}

}  // namespace glimt::inline GLIMT_ISA
