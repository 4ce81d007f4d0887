// The integrator's loop, compiled once for each instruction set. Paths are sorted by the work that they need, so that
// lanes stay full (Áfra et al. 2016, "Local Shading Coherence Extraction for SIMD-Efficient Path Tracing on CPUs").

#include <glimt/integrator/camera_paths.h>
#include <glimt/integrator/catcher.h>
#include <glimt/integrator/shader.h>
#include <glimt/integrator/volumes.h>

#include <memory>

namespace glimt::inline GLIMT_ISA {
namespace {

class Wavefront {
  public:
    Wavefront(const World& world, Film& film)
        : world_(world),
          limiter_(film.format.sample_limit < infinity<float> ? std::make_unique<Limiter>(film, wavefront_size)
                                                              : nullptr),
          film_(limiter_ ? limiter_->slate() : film),
          shader_(world.materials, hits_.data()) {}

    TraceCounts run(TileSource& tiles, Film& film) {
        CameraPaths camera(world_, tiles, film, limiter_.get());
        for (;;) {
            paths_.fill(rays_);
            camera.refill(rays_);
            if (rays_.size == 0) return counts_;
            trace_paths(rays_);
            trace_shadows();
            while (veiled_.fill(rays_)) trace_veiled(rays_);
            if (limiter_) settle();
        }
    }

  private:
    Bounce intersect(const RayQueue<Path>& rays, Backlog& next) {
        world_.accelerator.intersect(rays.rays(), {}, hits_.data());
        counts_.rays += rays.size;
        return {world_, rays, hits_.data(), next, shadows_, veiled_, film_, counts_};
    }

    void trace_paths(RayQueue<Path>& paths) {
        const Bounce bounce = intersect(paths, paths_);
        for (uint32_t i = 0; i < paths.size; ++i) {
            if (medium_of(paths.records[i]) == 0 || film_.format.is_guide) [[likely]] {
                arrive(i, paths.records[i]);
            } else {
                immersed_.push_if(true, i);
            }
        }
        immersed_.drain([&](Batch batch) {
            land(paths, batch, fly_paths(bounce, batch), [&](uint32_t i) { arrive(i, paths.records[i]); });
        });
        elusive_.drain([&](Batch batch) { see_or_pass(bounce, batch); });
        catching_.drain([&](Batch batch) { catch_shadows(bounce, batch); });
        escaped_.drain([&](Batch batch) { collect_sky(bounce, batch); });
        glowing_.drain([&](Batch batch) { collect_glow(bounce, batch); });
        shader_.shade(bounce);
        seen_.drain([&](Batch batch) { collect_albedo(bounce, batch); });
    }

    /// Gives rays what a medium has left of their throughput, and calls `go_on(index)` for those that have any.
    static void land(RayQueue<Path>& rays, Batch batch, Rgb<Float> left, auto go_on) {
        for_each_path(batch, max_component(left) > 0.0f, [&](int i, uint32_t index) {
            rays.records[index].throughput = lane(left, i);
            go_on(index);
        });
    }

    /// Sorts a path that has come to its hit.
    [[gnu::always_inline]] void arrive(uint32_t i, const Path<float>& path) {
        if (hits_[i].instance == none) {
            escaped_.push_if(path.depth < depths_that_escape_, i);
            return;
        }
        const Instance<float>& instance = world_.primitives.instances[hits_[i].instance];
        if ((instance.role != 0 || world_.materials.kinds[instance.material].hides_back) && path.depth == 0) {
            hits_[i].material = instance.material;
            elusive_.push_if(true, i);
        } else {
            meet(i, instance.material, path.depth);
        }
    }

    void meet(uint32_t i, uint32_t material, uint32_t depth) {
        glowing_.push_if(world_.materials.kinds[material].emits, i);
        if (film_.format.has_albedo) seen_.push_if(depth == 0, i);
        shader_.add(i, material, depth < world_.max_depth);
    }

    /// For camera rays at surfaces that the camera may not see.
    [[gnu::noinline]] void see_or_pass(const Bounce& bounce, Batch batch) {
        const Query<Float> query = gather(bounce.paths.queries.data(), batch.index);
        const Surface<Float> surface = surface_at(world_.primitives, query, gather(bounce.hits, batch.index));
        const Uint role = gather(world_.primitives.instances, surface.instance).role;
        const Bool is_seen =
            role == static_cast<uint32_t>(Role::Visible) && dot(surface.normal, query.ray.direction) <= 0.0f;
        for_each_path(batch, is_seen, [&](int i, uint32_t index) { meet(index, lane(surface.material, i), 0); });
        if (all(is_seen)) return;

        Path<Float> path = gather(bounce.paths.records.data(), batch.index);
        const uint32_t unsplit_cells = film_.format.has_catchers ? film_.layer_size : 0;
        const Bool splits = role == static_cast<uint32_t>(Role::ShadowCatcher) && path.cell < unsplit_cells;
        for_each_path(batch, splits, [&](int, uint32_t index) { catching_.push_if(world_.max_depth > 0, index); });
        path.cell = select(splits, path.cell + start_of(film_, Layer::Behind), path.cell);
        pass_through(bounce, {batch.index, batch.is_busy && !is_seen}, surface, path);
    }

    void trace_shadows() {
        world_.accelerator.occlude(shadows_.rays(), {}, blocked_.data());
        uint32_t lit = 0;
        for (uint32_t i = 0; i < shadows_.size; ++i) {  // Packed first, to spare a branch that cannot be predicted.
            shadows_.records[lit] = shadows_.records[i];
            lit += blocked_[i] ? 0 : 1;
        }
        for (const auto& [light, cell] : std::span(shadows_.records).first(lit)) {
            counts_.discarded += add(film_, cell, light) ? 0 : 1;
        }
        counts_.rays += std::exchange(shadows_.size, 0);
    }

    /// Takes shadow rays to their lights, or through the next clear surface.
    [[gnu::noinline]] void trace_veiled(RayQueue<Path>& rays) {
        const Bounce bounce = intersect(rays, veiled_);
        const auto material_at = [&](uint32_t i) { return world_.primitives.instances[hits_[i].instance].material; };
        const auto go_on = [&](uint32_t i) {
            if (hits_[i].instance != none) {
                shader_.add(i, material_at(i), false);
            } else {
                bounce.deposit({rays.records[i].throughput, rays.records[i].cell});
            }
        };
        for (uint32_t i = 0; i < rays.size; ++i) {
            if (hits_[i].instance != none && !world_.materials.kinds[material_at(i)].is_clear) continue;
            if (medium_of(rays.records[i]) == 0) {
                go_on(i);
            } else {
                immersed_.push_if(true, i);
            }
        }
        immersed_.drain([&](Batch batch) { land(rays, batch, fly_shadows(bounce, batch), go_on); });
        shader_.shade(bounce);
    }

    void settle() {
        paths_.for_each_cell([&](uint32_t cell) { limiter_->keep(cell); });
        limiter_->settle();
    }

    const World& world_;
    std::unique_ptr<Limiter> limiter_;
    Film& film_;
    /// With no sky, only the camera's own rays matter when they leave the scene, and only to the coverage.
    uint32_t depths_that_escape_ = world_.lights.environments.empty() && world_.lights.suns.empty()
                                       ? uint32_t{has(film_, Layer::Coverage)}
                                       : UINT32_MAX;
    TraceCounts counts_;
    Backlog paths_, veiled_;
    /// Those that are being traced.
    RayQueue<Path> rays_;
    ShadowQueue shadows_;
    std::array<Hit<float>, wavefront_size> hits_;
    std::array<bool, size_t{most_light_samples} * wavefront_size> blocked_;
    Bin immersed_, elusive_, catching_, escaped_, glowing_, seen_;
    Shader shader_;
};

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): kernel.cpp declares it.
TraceCounts run_wavefront(const World& world, TileSource& tiles, Film& film) {
    return std::make_unique<Wavefront>(world, film)->run(tiles, film);
}

}  // namespace glimt::inline GLIMT_ISA
