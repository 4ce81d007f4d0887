// The integrator's loop, compiled once for each instruction set. Paths are sorted by the work that they need, so that
// lanes stay full (Áfra et al. 2016, "Local Shading Coherence Extraction for SIMD-Efficient Path Tracing on CPUs").

#include <glimt/integrator/camera_paths.h>
#include <glimt/integrator/catcher.h>
#include <glimt/integrator/shader.h>
#include <glimt/integrator/visibility.h>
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
          stacks_(world.solids, world.media.records.size()),
          shader_(world.materials, hits_.data()) {}

    TraceCounts run(TileSource& tiles, Film& film) {
        CameraPaths camera(world_, tiles, film, limiter_.get(), stacks_);
        for (;;) {
            if (paths_.fill(rays_).empty() && stacks_.is_full()) stacks_.clear();
            if (!stacks_.is_full()) camera.refill(rays_);
            if (rays_.size == 0) return counts_;
            trace_paths(rays_);
            trace_shadows();
            while (!veiled_.waiting().empty()) trace_veiled(rays_);
            if (limiter_) settle();
        }
    }

  private:
    Bounce intersect(const RayQueue<Path>& rays, const LightLink<float>* links) {
        world_.accelerator.intersect(rays.rays(), {}, hits_.data());
        counts_.rays += rays.size;
        const bool has_solids = !world_.solids.of_instance.empty();
        for (uint32_t i = 0; has_solids && i < rays.size; ++i) {
            const uint32_t stack = rays.records[i].medium_stack;
            boundaries_[i] = {stack, stacks_.ior_of(stack), 1, 0};
        }
        return {world_,  rays,    hits_.data(), has_solids ? boundaries_.data() : nullptr,
                links,   stacks_, paths_,       shadows_,
                veiled_, film_,   counts_};
    }

    [[nodiscard]] bool is_in_vacuum(const Path<float>& path) const {
        return path.medium_stack == 0 || stacks_.medium_of(path.medium_stack) == 0;
    }

    void trace_paths(RayQueue<Path>& paths) {
        const Bounce bounce = intersect(paths, nullptr);
        if (world_.has_unseen_faces) second_look_.correct(world_, paths, hits_.data());
        for (uint32_t i = 0; i < paths.size; ++i) {
            if (is_in_vacuum(paths.records[i]) || film_.format.is_guide) [[likely]] {
                arrive(i, paths.records[i]);
            } else {
                in_media_.push_if(true, i);
            }
        }
        in_media_.drain([&](Batch batch) {
            land(paths, batch, fly_paths(bounce, batch), [&](uint32_t i) { arrive(i, paths.records[i]); });
        });
        resolve(bounce, [&](uint32_t i) { sort(i, paths.records[i]); });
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

    /// Finds the boundaries of the rays at solids, and calls `go_on(index)` for each.
    void resolve(const Bounce& bounce, auto go_on) {
        at_solids_.drain([&](Batch batch) { probe_boundaries(bounce, batch, probes_); });
        if (probes_.size == 0) return;
        resolve_boundaries(world_, stacks_, probes_.rays(), probes_.records.data(), rays_.queries.data(), hits_.data(),
                           boundaries_.data());
        for (uint32_t k = 0; k < probes_.size; ++k) go_on(probes_.records[k].index);
        probes_.size = 0;
    }

    [[nodiscard]] const Instance<float>& instance_at(uint32_t i) const {
        return world_.primitives.instances[hits_[i].instance];
    }

    /// For a path that has come to its hit.
    [[gnu::always_inline]] void arrive(uint32_t i, const Path<float>& path) {
        using namespace instance_flag;
        constexpr uint32_t special = solid | translucent | shadow_catcher | hull | dome;
        if (hits_[i].instance == none) {
            escaped_.push_if(has_sky_ || has(path, flags_that_escape_), i);
        } else if (const Instance<float>& instance = instance_at(i); (instance.flags & special) == 0) {
            meet(i, instance.material, path.depth);
        } else if ((instance.flags & (solid | translucent)) != 0 ||
                   (!world_.solids.of_instance.empty() && (instance.flags & shadow_catcher) != 0 &&
                    has(path, path_flag::camera))) {
            at_solids_.push_if(true, i);
        } else {
            sort(i, path);
        }
    }

    [[gnu::noinline]] void sort(uint32_t i, const Path<float>& path) {
        const Instance<float>& instance = instance_at(i);
        if ((instance.flags & instance_flag::shadow_catcher) != 0 && has(path, path_flag::camera)) {
            hits_[i].material = instance.material;
            catching_.push_if(true, i);
        } else if (passes_hull(instance.flags, path) &&
                   !is_from_behind(world_.primitives, rays_.queries[i], hits_[i])) {
            const bool is_unlit = (world_.materials.records[instance.material].flags & material_flag::unlit) != 0;
            glowing_.push_if(world_.materials.kinds[instance.material].emits && !is_unlit, i);
            shader_.pass(i, instance.material);
        } else {
            meet(i, instance.material, path.depth);
        }
    }

    void meet(uint32_t i, uint32_t material, uint32_t depth) {
        glowing_.push_if(world_.materials.kinds[material].emits, i);
        if (film_.format.has_albedo) seen_.push_if(depth == 0, i);
        shader_.add(i, material, depth < world_.max_depth);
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
        for (uint32_t i = 0; const ShadowRay<float>& ray : veiled_.fill(rays)) links_[i++] = ray.link;
        const Bounce bounce = intersect(rays, links_.data());
        const auto is_at_hull = [&](uint32_t i) {
            return passes_hull(instance_at(i).flags, rays.records[i]) &&
                   !is_from_behind(world_.primitives, rays.queries[i], hits_[i]);
        };
        const auto go_on = [&](uint32_t i) {
            if (hits_[i].instance == none) {
                bounce.deposit({light_at_end(rays.queries[i], rays.records[i], links_[i]), rays.records[i].cell});
            } else if (is_at_hull(i)) {
                shader_.pass(i, instance_at(i).material);
            } else if ((instance_at(i).flags & (instance_flag::solid | instance_flag::translucent)) != 0) {
                at_solids_.push_if(true, i);
            } else {
                shader_.add(i, instance_at(i).material, false);
            }
        };
        for (uint32_t i = 0; i < rays.size; ++i) {
            const bool is_lost = hits_[i].instance == none
                                     ? has(rays.records[i], path_flag::bent)
                                     : !world_.materials.kinds[instance_at(i).material].is_clear && !is_at_hull(i);
            if (is_lost) continue;
            if (is_in_vacuum(rays.records[i])) {
                go_on(i);
            } else {
                in_media_.push_if(true, i);
            }
        }
        in_media_.drain([&](Batch batch) { land(rays, batch, fly_shadows(bounce, batch), go_on); });
        resolve(bounce, [&](uint32_t i) { shader_.add(i, instance_at(i).material, false); });
        shader_.shade(bounce);
    }

    void settle() {
        for (const PathRay<float>& ray : paths_.waiting()) limiter_->keep(ray.path.cell);
        limiter_->settle();
    }

    const World& world_;
    std::unique_ptr<Limiter> limiter_;
    Film& film_;
    bool has_sky_ = !world_.lights.environments.empty() || !world_.lights.suns.empty();
    /// With no sky, only the camera's rays matter when they leave the scene, and only to the coverage.
    uint32_t flags_that_escape_ = has(film_, Layer::Coverage) ? path_flag::camera : 0;
    TraceCounts counts_;
    MediumStacks stacks_;
    Backlog<PathRay> paths_;
    Backlog<ShadowRay> veiled_;
    /// Those that are being traced.
    RayQueue<Path> rays_;
    ShadowQueue shadows_;
    std::array<Hit<float>, wavefront_size> hits_;
    std::array<Boundary<float>, wavefront_size> boundaries_;
    std::array<LightLink<float>, wavefront_size> links_;
    RayQueue<BoundaryProbe> probes_;
    SecondLook second_look_;
    std::array<bool, size_t{most_light_samples} * wavefront_size> blocked_;
    Bin in_media_, at_solids_, catching_, escaped_, glowing_, seen_;
    Shader shader_;
};

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): kernel.cpp declares it.
TraceCounts run_wavefront(const World& world, TileSource& tiles, Film& film) {
    return std::make_unique<Wavefront>(world, film)->run(tiles, film);
}

}  // namespace glimt::inline GLIMT_ISA
