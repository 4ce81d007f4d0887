#pragma once

// Differential rendering (Debevec 1998, "Rendering Synthetic Objects into Real Scenes"). A shadow catcher measures the
// light on a white floor twice: as it is, and as it would be with nothing in the way. Both come from the same samples,
// so open ground has no noise.

#include <glimt/integrator/emission.h>
#include <glimt/integrator/pass_through.h>

namespace glimt::inline GLIMT_ISA {

/// For light that would reach a catcher with nothing in the way. A training vertex keeps it in `control`.
inline void add_unshadowed(const Bounce& bounce, Path<Float> path, Spectrum<Float> light, Bool keep,
                           float TrainingVertex::* control) {
    if (is_training(bounce.world)) {
        for_each_vertex(bounce.world, path, keep,
                        [&](TrainingVertex& vertex, int i) { vertex.*control = lane(mean(light), i); });
    } else {
        path.channel = bounce.sink.offsets().catcher_unshadowed;
        bounce.sink.add_ungrouped(path, light, keep);
    }
}

inline void measure_catcher(const Bounce& bounce, ShadingPoint& point) {
    const World& world = bounce.world;
    const Diffuse<Float> white{grey(Float(1)), {}};
    Path<Float>& path = point.path;
    path.throughput = grey(mean(path.throughput));
    path.sampler = branch(path.sampler, branch_of::split_off);
    path.flags = path.flags | path_flag::measures_catcher;
    if (!is_training(world)) path.channel = bounce.sink.offsets().catcher_lit;
    const CacheEntry<Float> entry =
        begin_vertex(world, path, cell_key(point.surface.position, point.near_side), point.is_busy);
    if (has_light_pass(world) && world.light_pass->merges) merge_on_surface(bounce, point, AnyBsdf(white));

    // No BSDF ray tells what an obstacle hides, so the light of emissive objects is left to light sampling alone.
    const auto value_for = [&](const LightSet& set, const LightSample<Float>& light) {
        const BsdfValue<Float> scattered = evaluate(white, point.wo, to_local(point.frame, light.direction));
        if (is_infinitely_far(set)) return scattered;
        if (set.kind == LightSet::Kind::Volume) return BsdfValue<Float>{{}, 0.0f};  // It would count as its own shadow.
        const Float counts = select(light.is_delta, 1.0f, Float(world.catchers_count_emitters ? 1.0f : 0.0f));
        return BsdfValue<Float>{scattered.value * counts, 0.0f};
    };
    for_each_light_sample(path, entry, point.is_busy, [&](const Path<Float>& part, Bool is_busy) {
        ChosenLight chosen =
            choose_light(bounce, part, default_entry(), {point.near_origin, point.frame.z}, point.time, value_for);
        chosen.is_found = chosen.is_found && is_busy;
        add_unshadowed(bounce, path, chosen.light, chosen.is_found, &TrainingVertex::direct_control);
        queue_shadow_ray(bounce, point, chosen);
    });
    for_each_child(bounce, path, entry, no_lanes<Float>(), point.is_busy, [&](const Path<Float>& child, Bool is_busy) {
        const Vector2<Float> u = uniform2(child.sampler, dimension::direction);
        const BsdfSample<Float> scattered = sample(white, point.wo, {u.x, u.y, 0.0f});
        const Vector<Float> direction = normalize(to_world(point.frame, scattered.wi));
        const Spectrum<Float> sky = distant_light(world.lights, direction, point.time, scattered.pdf, scattered.pdf,
                                                  [](const DistantLight& light) { return light.radiance; });
        add_unshadowed(bounce, path, sky * scattered.weight * child.throughput, is_busy,
                       &TrainingVertex::indirect_control);
        continue_path(bounce, point, child, scattered, pi<Float>, is_busy, path_flag::from_catcher);
    });
}

/// For camera rays, which go on behind the catcher. At their first, they also measure its light. A training path, which
/// cannot split, does that alone.
[[gnu::noinline]] inline void catch_shadows(const Bounce& bounce, MediumStacks& stacks, Batch batch) {
    ShadingPoint point = shading_point(bounce, batch);
    point.path.flags = point.path.flags & ~path_flag::direct_view;
    const Bool is_first = !has(point.path, path_flag::behind_catcher | path_flag::shadow_faded);
    if (!is_training(bounce.world)) {
        const bool has_catchers = bounce.sink.format().has_catchers;  // A denoiser's guides ignore them.
        Path<Float> behind = point.path;
        // The scene's fog ends at a catcher, as at any ground. Below it, it would be endless.
        if (bounce.world.media.atmosphere != 0) {
            for_each_path(batch, batch.is_busy, [&](int i, uint32_t /*index*/) {
                set_lane(behind.medium_stack, i, stacks.without_atmosphere(lane(behind.medium_stack, i)));
            });
        }
        if (has_catchers) {
            behind.flags = behind.flags | path_flag::behind_catcher;
            behind.channel = bounce.sink.offsets().behind_catcher;
        }
        pass_through(bounce, point, behind);
        if (!has_catchers) return;
    }
    point.is_busy = point.is_busy && is_first && point.path.depth < bounce.world.max_depth;
    if (any(point.is_busy)) measure_catcher(bounce, point);
}

}  // namespace glimt::inline GLIMT_ISA
