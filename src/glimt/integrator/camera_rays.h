#pragma once

#include <glimt/integrator/kernel.h>
#include <glimt/integrator/path.h>
#include <glimt/sampling/warp.h>

namespace glimt::inline GLIMT_ISA {

inline Sampler<Float> pixel_sampler(const World& world, Uint x, Uint y, Uint sample) {
    return make_sampler<Float>(hash(Uint(stream_of(world)), (y << 16) | x), sample);
}

/// Filter importance sampling (Ernst, Stamminger and Greiner 2006), so that a sample belongs to one pixel. The offset
/// is from the view's centre, in pixels.
inline FilterSample<Float> sample_pixel(const World& world, const Tile& tile, Sampler<Float> sampler, Uint x, Uint y) {
    const Vector2<float> center = tile.view->center;
    FilterSample<Float> point = sample(world.filter, uniform2(sampler, dimension::pixel_point));
    point.offset = {(to_float(x) + (0.5f - center.x)) + point.offset.x,
                    (to_float(y) + (0.5f - center.y)) + point.offset.y};
    return point;
}

/// Samples the lens and the shutter.
inline Query<Float> camera_ray(const World& world, const Tile& tile, Sampler<Float> sampler, Vector2<Float> offset) {
    const View<float>& view = *tile.view;
    const Vector2<Float> on_lens =
        view.lens_radius > 0 ? sample_disk(uniform2(sampler, dimension::lens_point)) : Vector2<Float>{};
    const Float time = world.has_motion ? uniform(sampler, dimension::time) : 0.0f;
    Ray<Float> ray = ray_through(view, offset, on_lens);
    if (!tile.motion_keys->empty()) [[unlikely]] {
        ray = to_world(motion_at({tile.motion_keys, 1}, Uint(0U), time).forward, ray);
        ray.direction = normalize(ray.direction);
    }
    return {ray, infinity<Float>, time};
}

}  // namespace glimt::inline GLIMT_ISA
