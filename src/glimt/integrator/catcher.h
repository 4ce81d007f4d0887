#pragma once

// A shadow catcher measures the light on a white floor twice: as it is, and as it would be with nothing in the way
// (Debevec 1998, "Rendering Synthetic Objects into Real Scenes"). Both come from the same samples, so open ground has
// no noise.

#include <glimt/integrator/crossing.h>
#include <glimt/integrator/emission.h>

namespace glimt::inline GLIMT_ISA {

/// For camera rays, which go on behind the catcher. At their first, they also measure its light.
[[gnu::noinline]] inline void catch_shadows(const Bounce& bounce, Batch batch) {
    const World& world = bounce.world;
    ShadingPoint point = shading_point(bounce, batch);
    Path<Float>& path = point.path;
    const Bool is_first = path.cell < (bounce.film.format.has_catchers ? bounce.film.layer_size : 0);
    Path<Float> behind = path;
    behind.cell = select(is_first, path.cell + start_of(bounce.film, Layer::Behind), path.cell);
    pass_through(bounce, point, behind);
    point.is_busy = batch.is_busy = batch.is_busy && is_first && path.depth < world.max_depth;
    if (!any(batch.is_busy)) return;

    const Uint open = path.cell + start_of(bounce.film, Layer::Open);
    path.cell = path.cell + start_of(bounce.film, Layer::Lit);
    path.throughput = grey(mean(path.throughput));
    path.sampler = branch(path.sampler, 1);
    const Diffuse<Float> white{grey(Float(1)), {}};

    // No ray tells what glows behind an obstacle, so such light is left to light sampling alone.
    const auto value_for = [&](const LightGroup& group, const LightSample<Float>& light) {
        const BsdfValue<Float> scattered = evaluate(white, point.wo, to_local(point.frame, light.direction));
        if (is_infinitely_far(group)) return scattered;
        const Float counts = select(light.pdf < infinity<Float>, Float(world.glow_counts_as_light ? 1.0f : 0.0f), 1.0f);
        return BsdfValue<Float>{scattered.value * counts, 0.0f};
    };
    const ChosenLight chosen =
        choose_light(world, path, plain_outlook(), {point.near_origin, point.frame.z}, point.time, value_for);
    bounce.deposit({chosen.light, open}, batch.is_busy && chosen.is_found);
    cast_shadow(bounce, point, chosen);

    const Vector2<Float> u = uniform2(path.sampler, decision::direction);
    const BsdfSample<Float> scattered = sample(white, point.wo, {u.x, u.y, 0.0f});
    const Vector<Float> direction = normalize(to_world(point.frame, scattered.wi));
    const Rgb<Float> sky = environment_light(world.lights, direction, point.time, scattered.pdf) +
                           sunlight(world.lights, direction, point.time, scattered.pdf);
    bounce.deposit({sky * scattered.weight * path.throughput, open}, batch.is_busy);
    continue_path(bounce, point, path, scattered, batch.is_busy, path_flag::from_catcher);
}

}  // namespace glimt::inline GLIMT_ISA
