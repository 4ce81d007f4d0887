#pragma once

// Light tracing: a light path's vertex is connected to a point of the lens, and its light is splatted on the film.

#include <glimt/integrator/etendue.h>
#include <glimt/integrator/light_sampling.h>

namespace glimt::inline GLIMT_ISA {

/// The camera ray that would meet a point.
struct CameraSample {
    Bool is_found;
    /// In the frame.
    Vector2<Float> image_point;
    /// Where the ray starts, the unit vector from the point to there, and how far that is.
    Point<Float> start;
    Vector<Float> direction;
    Float distance;
    /// The area across the ray that a pixel covers at the point.
    Float pixel_area;
};

/// The inverse of `ray_through`, for a view without distortion.
inline CameraSample sample_camera(const World& world, Point<Float> position, Sampler<Float> sampler) {
    const View<float>& view = *world.light_pass->view;
    const Vector2<Float> on_lens =
        view.lens_radius > 0 ? sample_disk(uniform2(sampler, dimension::connection_lens)) : Vector2<Float>{};
    const Point<Float> local = to_local(cast<Float>(view.start), position);
    const Float depth = local.z + view.advance, scale = view.is_orthographic ? 1.0f : depth;
    const Vector2<Float> aside =
        Vector2<Float>{local.x, local.y} - on_lens * (view.lens_radius * (1.0f - depth * (1 / view.focus_distance)));
    const Vector2<Float> offset{aside.x / (scale * view.pixel_size.x), aside.y / (scale * view.pixel_size.y)};
    const Vector2<Float> point{offset.x + view.center.x, offset.y + view.center.y};
    const Ray<Float> ray = ray_through(view, offset, on_lens);
    const Float cosine = dot(ray.direction, cast<Float>(view.start.axes.z));
    const auto is_within = [](Float x, double size, const FilterTable::Axis& axis) {
        return x > axis.offsets.front() && x < static_cast<float>(size) + axis.offsets.back();
    };
    return {local.z > 0.0f && is_within(point.x, view.viewport.width, world.filter.x) &&
                is_within(point.y, view.viewport.height, world.filter.y),
            point,
            ray.origin,
            -ray.direction,
            local.z / cosine,
            abs(view.pixel_size.x * view.pixel_size.y) * square(scale) * cosine};
}

/// Queues the shadow ray of a photon that `value` turns to the camera. `path` has the medium stack at `origin`, and the
/// lobe for the passes.
inline void connect_to_camera(const Bounce& bounce, Path<Float> path, const Photon<Float>& photon,
                              const CameraSample& camera, Spectrum<Float> value, const Lobe& lobe, Bool is_reflected,
                              Point<Float> origin, Bool is_busy) {
    const LightPass& pass = *bounce.world.light_pass;
    const Spectrum<Float> light = photon.power * value * (1.0f / camera.pixel_area);
    const PilotSample<Float> sample =
        at_first_vertex(pass, photon, lobe, is_reflected, square(pixel_width(pass, camera.distance)), mean(light));
    const Float weight = balance_weight(sample);
    is_busy = is_busy && camera.is_found && lobe.is_rough && lobe.is_reversible && weight > 0.0f;
    if (!any(is_busy)) return;

    auto& connections = bounce.world.light_paths->connections;
    auto number = static_cast<uint32_t>(connections.size());
    path.pixel = 0U;
    for_each_lane(is_busy, [&](int i) { set_lane(path.pixel, i, number++); });
    add_lanes(connections, {camera.image_point, uniform2(path.sampler, dimension::connection_filter), sample}, is_busy);
    const Query<Float> query{{origin, camera.start - origin}, 1.0f, photon.time};
    const ChosenLight chosen{.light = light * weight, .light_group = photon.flags >> photon_flag::group_shift};
    if (bounce.world.has_transparent_shadows) {
        bounce.transparent_shadows.push(shadow_ray(query, {}, path, chosen), is_busy);
    } else {
        bounce.shadows.push(bounce.sink, query, path, chosen.light, chosen.light_group, is_busy);
    }
}

}  // namespace glimt::inline GLIMT_ISA
