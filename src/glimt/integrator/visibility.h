#pragma once

// The surfaces that a path looks past. The camera's rays keep `camera_rules`, also behind glass, and in mirrors the
// part of them that is about single-sided faces.

#include <glimt/accel/surface.h>
#include <glimt/integrator/bounce.h>
#include <glimt/integrator/camera_medium.h>

namespace glimt::inline GLIMT_ISA {

/// Whether it is the camera's own, or has only gone through smooth glass. Rough glass samples the lights, hidden ones
/// too, so behind it nothing is hidden.
template <class F>
Mask<F> is_camera_ray(const Path<F>& path) {
    return has(path, path_flag::camera) && has(path, path_flag::delta);
}

/// Whether a path that has hit an instance with these flags goes through it untouched: see render/inverted_hulls.h.
inline bool passes_hull(uint32_t flags, const Path<float>& path) {
    return ((flags & instance_flag::hull) != 0 && !has(path, path_flag::camera)) ||
           ((flags & instance_flag::dome) != 0 && !has(path, path_flag::specular));
}

/// For a camera path that has gone through a surface which would stop a light path.
template <class F>
void note_skipped_surface(Path<F>& path, Mask<F> has_skipped) {
    path.flags = select(has_skipped, path.flags & ~path_flag::direct_view, path.flags);
    path.first_etendue = select(has_skipped, F(0), path.first_etendue);
}

/// Traces again the rays that have hit what they do not see. It is the same ray, so it finds a face in the same place.
class Retracer {
  public:
    [[gnu::noinline]] void correct(const World& world, const RayQueue<Path>& paths, Hit<float>* hits) {
        for (uint32_t i = 0; i < paths.size; ++i) {
            skipped_at_[i] = infinity<float>;
            if (hits[i].instance == none) continue;
            const uint32_t flags = world.primitives.instances[hits[i].instance].flags;
            const bool is_camera = is_camera_ray(paths.records[i]);
            if ((is_camera && (flags & instance_flag::hidden_from_camera) != 0) ||
                ((flags & instance_flag::single_sided) != 0 &&
                 is_from_behind(world.primitives, paths.queries[i], hits[i]))) {
                List& list = is_camera ? of_camera_ : others_;
                list.indices[list.size++] = i;
            }
        }
        trace(world, paths, hits, of_camera_, instance_flag::hidden_from_camera);
        trace(world, paths, hits, others_, 0);
    }

    /// For each ray, the distance of the surface that it went through; infinite if there is none.
    [[nodiscard]] const float* skipped_at() const { return skipped_at_.data(); }

  private:
    struct List {
        std::array<uint32_t, wavefront_size> indices;
        uint32_t size = 0;
    };

    /// Light does not pass a back, so a path that is not specular only prefers a front in the same place.
    void trace(const World& world, const RayQueue<Path>& paths, Hit<float>* hits, List& list, uint32_t ignored_flags) {
        const std::span indices(list.indices.data(), std::exchange(list.size, 0));
        if (indices.empty()) return;
        const auto is_specular = [&](size_t k) { return has(paths.records[indices[k]], path_flag::specular); };
        const auto same_place = [&](size_t k) {
            const float t = hits[indices[k]].t;
            return t + 4 * triangle_error * (t + max_component(abs(queries_[k].ray.origin)));
        };
        for (size_t k = 0; k < indices.size(); ++k) {
            Query<float>& query = queries_[k] = paths.queries[indices[k]];
            if (!is_specular(k)) query.t_max = same_place(k);
        }
        world.accelerator.intersect({queries_.data(), indices.size()},
                                    {.cull_single_sided = true, .ignored_flags = ignored_flags}, found_.data());
        for (size_t k = 0; k < indices.size(); ++k) {
            if (found_[k].t > same_place(k)) skipped_at_[indices[k]] = hits[indices[k]].t;
            if (found_[k].instance != none || is_specular(k)) hits[indices[k]] = found_[k];
        }
    }

    List of_camera_, others_;
    std::array<Query<float>, wavefront_size> queries_;
    std::array<Hit<float>, wavefront_size> found_;
    std::array<float, wavefront_size> skipped_at_;
};

/// A camera ray passes hidden solids, and their media do not touch it. But what it finds in one is lit through it.
class HiddenSolids {
  public:
    HiddenSolids(const World& world, MediumStacks& stacks, RayQueue<Path>& paths)
        : world_(world), stacks_(stacks), paths_(paths) {}

    /// Takes them off the stacks of the camera's rays. `skipped_at` is the `Retracer`'s.
    [[gnu::noinline]] void remove(const float* skipped_at) {
        for (uint32_t i = 0; i < paths_.size; ++i) {
            uint32_t& stack = paths_.records[i].medium_stack;
            const bool is_camera = is_camera_ray(paths_.records[i]);
            const uint32_t visible = is_camera ? stacks_.without_hidden(stack) : stack;
            may_be_inside_[i] =
                std::exchange(stack, visible) != visible || (is_camera && skipped_at[i] < infinity<float>);
        }
    }

    /// The whole stack for a vertex at `t`.
    [[nodiscard]] uint32_t stack_at(uint32_t i, float t) const {
        const uint32_t stack = paths_.records[i].medium_stack;
        return may_be_inside_[i] ? with_hidden_solids(world_, stacks_, stack, paths_.queries[i], t) : stack;
    }

  private:
    const World& world_;
    MediumStacks& stacks_;
    RayQueue<Path>& paths_;
    std::array<bool, wavefront_size> may_be_inside_;
};

/// The short ray through each hit, for `resolve_boundaries`. It starts no further back than the ray that came.
[[gnu::noinline]] inline void probe_boundaries(const Bounce& bounce, Batch batch, RayQueue<BoundaryProbe>& probes) {
    const Query<Float> query = gather(bounce.paths.queries.data(), batch.index);
    const Surface<Float> surface = surface_at(bounce.world.primitives, query, gather(bounce.hits, batch.index));
    const Bool from_behind = dot(surface.normal, query.ray.direction) > 0.0f;
    const Vector<Float> forward = select(from_behind, surface.normal, -surface.normal);
    const Float error_bound = 2.0f * surface.error_bound + 8 * roundoff<float> * max_component(abs(surface.position));
    const Float before = clamp(dot(surface.position - query.ray.origin, forward), 0.0f, error_bound);
    const Path<Float> path = gather(bounce.paths.records.data(), batch.index);
    const Uint hidden = select(is_camera_ray(path), Uint(instance_flag::hidden_from_camera), 0U) |
                        select(has(path, path_flag::camera), Uint(instance_flag::shadow_catcher), 0U);
    probes.push({{surface.position - forward * before, forward}, before + error_bound, query.time},
                {batch.index, select(from_behind, Uint(1U), 0U),
                 hidden | instance_flag::hull | instance_flag::dome | instance_flag::area_light, error_bound},
                batch.is_busy);
}

}  // namespace glimt::inline GLIMT_ISA
