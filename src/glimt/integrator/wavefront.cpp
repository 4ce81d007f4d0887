// The integrator's loop, compiled once for each instruction set. Paths are sorted by the work that they need, so that
// lanes stay full (Áfra et al. 2016, "Local Shading Coherence Extraction for SIMD-Efficient Path Tracing on CPUs").

#include <glimt/integrator/camera_paths.h>
#include <glimt/integrator/dispersion.h>
#include <glimt/integrator/light_paths.h>
#include <glimt/integrator/shader.h>
#include <glimt/integrator/shadow_catcher.h>
#include <glimt/integrator/visibility.h>
#include <glimt/integrator/volumes.h>

#include <memory>

namespace glimt::inline GLIMT_ISA {
namespace {

/// Between bounces, at most one subsurface walk stays under way for this many paths.
constexpr uint32_t paths_per_walk = 4;
/// The samples under way at once: those of a full queue, and those of the walks.
constexpr uint32_t max_samples = wavefront_size + wavefront_size / paths_per_walk;

class Wavefront {
  public:
    Wavefront(const World& world, Film& film)
        : world_(world),
          clamp_(film.format.sample_limit < infinity<float> ? std::make_unique<SampleClamp>(film, max_samples)
                                                            : nullptr),
          sink_(clamp_ ? clamp_->buffer() : film, counts_,
                traces_light_paths(world) ? &world.light_paths->splats : nullptr),
          stacks_(world.solids, world.media.records.size()),
          shader_(world.materials, hits_.data()) {}

    TraceCounts run(TileSource& tiles, const Film& film) {
        std::optional<CameraPaths> camera;
        std::optional<LightPaths> lights;
        if (traces_light_paths(world_)) {
            lights.emplace(world_, stacks_);
        } else {
            camera.emplace(world_, tiles, film, clamp_.get(), sink_, stacks_);
        }
        for (;;) {
            if (paths_.fill(rays_).empty() && stacks_.is_full() && walks_.is_empty()) stacks_.clear();
            if (camera && !stacks_.is_full()) camera->refill(rays_);
            if (lights && !stacks_.is_full()) lights->refill(rays_);
            const uint32_t path_count = rays_.size;
            if (path_count == 0 && walks_.is_empty()) return counts_;
            trace_paths(rays_);
            trace_shadows();
            if (!walks_.is_empty()) trace_walks(path_count);
            if (clamp_) flush_samples();
        }
    }

  private:
    Bounce intersect(const RayQueue<Path>& rays, const LightConnection<float>* connections) {
        world_.accelerator.intersect(rays.rays(), connections != nullptr ? world_.shadow_rules : HitRules{},
                                     hits_.data());
        counts_.rays += rays.size;
        return begin_bounce(rays, connections);
    }

    [[nodiscard]] Boundary<float> boundary_within(uint32_t stack) const { return {stack, stacks_.ior_of(stack), 1, 0}; }

    /// For rays whose hits are known.
    Bounce begin_bounce(const RayQueue<Path>& rays, const LightConnection<float>* connections) {
        const bool has_solids = !world_.solids.of_instance.empty();
        for (uint32_t i = 0; has_solids && i < rays.size; ++i)
            boundaries_[i] = boundary_within(rays.records[i].medium_stack);
        return {world_,
                rays,
                hits_.data(),
                has_solids ? boundaries_.data() : nullptr,
                connections,
                stacks_,
                paths_,
                shadows_,
                transparent_shadows_,
                walks_,
                sink_};
    }

    [[nodiscard]] bool is_in_vacuum(const Path<float>& path) const {
        return path.medium_stack == 0 || stacks_.medium_of(path.medium_stack) == 0;
    }

    void trace_paths(RayQueue<Path>& paths) {
        const Bounce bounce = intersect(paths, nullptr);
        if (world_.has_hidden_faces) retracer_.correct(world_, paths, hits_.data());
        const HiddenSolids* hidden = world_.solids.has_hidden ? &hidden_solids_ : nullptr;
        if (hidden != nullptr) hidden_solids_.remove(retracer_.skipped_at());
        for (uint32_t i = 0; i < paths.size; ++i) {
            if (is_in_vacuum(paths.records[i]) || sink_.format().is_guide) [[likely]] {
                classify(i, paths.records[i]);
            } else {
                in_media_.push_if(true, i);
            }
        }
        const float* skipped_at = world_.has_hidden_faces && has_light_pass(world_) ? retracer_.skipped_at() : nullptr;
        in_media_.drain([&](Batch batch) {
            keep_survivors(paths, batch, sample_media(bounce, batch, skipped_at, hidden),
                           [&](uint32_t i) { classify(i, paths.records[i]); });
        });
        for (uint32_t i = 0; skipped_at != nullptr && i < paths.size; ++i) {
            note_skipped_surface(paths.records[i], skipped_at[i] < infinity<float>);
        }
        if (hidden != nullptr) enter_hidden_solids();
        resolve_solids(bounce, [&](uint32_t i) { classify_special(i, paths.records[i]); });
        catching_.drain([&](Batch batch) { catch_shadows(bounce, stacks_, batch); });
        held_out_.drain([&](Batch batch) { collect_holdouts(bounce, batch); });
        escaped_.drain([&](Batch batch) { collect_background(bounce, batch); });
        emitting_.drain([&](Batch batch) { collect_emission(bounce, batch); });
        storing_.drain([&](Batch batch) { store_photons(bounce, batch); });
        shader_.shade(bounce);
        first_hits_.drain([&](Batch batch) { collect_albedo(bounce, batch); });
    }

    [[gnu::noinline]] void enter_hidden_solids() {
        for (uint32_t i = 0; i < rays_.size; ++i) {
            if (hits_[i].instance == none) continue;
            rays_.records[i].medium_stack = hidden_solids_.stack_at(i, hits_[i].t);
            boundaries_[i] = boundary_within(rays_.records[i].medium_stack);
        }
    }

    void trace_shadows() {
        counts_.rays += shadows_.trace(world_, sink_);
        while (!transparent_shadows_.waiting().empty()) trace_transparent_shadows(rays_);
    }

    /// The longest walks wait for the next ones, as long as other paths bring any, so that their steps stay full.
    [[gnu::noinline]] void trace_walks(uint32_t path_count) {
        do {
            counts_.rays += walks_.step(world_);
        } while (walks_.size() > path_count / paths_per_walk);
        while (!walks_.exits.waiting().empty()) {
            for (uint32_t i = 0; const WalkExit<float>& exit : walks_.exits.fill(rays_)) {
                hits_[i] = exit.hit;
                shader_.add_walk_exit(i++);
            }
            shader_.shade(begin_bounce(rays_, nullptr));
            trace_shadows();
        }
    }

    /// Gives rays what a medium has left of their throughput, and calls `go_on(index)` for those that have any.
    static void keep_survivors(RayQueue<Path>& rays, Batch batch, Spectrum<Float> left, auto go_on) {
        for_each_path(batch, max_component(left) > 0.0f, [&](int i, uint32_t index) {
            rays.records[index].throughput = lane(left, i);
            go_on(index);
        });
    }

    /// Finds the boundaries of the rays at solids, calls `go_on(index)` for each, and gives rays their wavelengths.
    void resolve_solids(const Bounce& bounce, auto go_on) {
        at_solids_.drain([&](Batch batch) { probe_boundaries(bounce, batch, probes_); });
        if (probes_.size > 0) {
            resolve_boundaries(world_, stacks_, probes_.rays(), probes_.records.data(), rays_.queries.data(),
                               hits_.data(), boundaries_.data());
            for (uint32_t k = 0; k < probes_.size; ++k) go_on(probes_.records[k].index);
            probes_.size = 0;
        }
        if (world_.materials.has_dispersion)
            disperse(world_, stacks_, rays_, hits_.data(), bounce.boundaries != nullptr ? boundaries_.data() : nullptr);
    }

    [[nodiscard]] const Instance<float>& instance_at(uint32_t i) const {
        return world_.primitives.instances[hits_[i].instance];
    }

    /// For a path that has come to its hit.
    [[gnu::always_inline]] void classify(uint32_t i, const Path<float>& path) {
        using namespace instance_flag;
        constexpr uint32_t special = solid | translucent | shadow_catcher | holdout | hull | dome | area_light;
        if (hits_[i].instance == none) {
            escaped_.push_if(has_sky_ || has(path, flags_that_escape_), i);
        } else if (const Instance<float>& instance = instance_at(i); (instance.flags & special) == 0) {
            add_to_shader(i, instance.material, path.depth);
        } else if ((instance.flags & (solid | translucent)) != 0 ||
                   (!world_.solids.of_instance.empty() && (instance.flags & shadow_catcher) != 0 &&
                    has(path, path_flag::camera))) {
            at_solids_.push_if(true, i);
        } else {
            classify_special(i, path);
        }
    }

    [[gnu::noinline]] void classify_special(uint32_t i, const Path<float>& path) {
        const Instance<float>& instance = instance_at(i);
        if ((instance.flags & instance_flag::shadow_catcher) != 0 && has(path, path_flag::camera)) {
            hits_[i].material = instance.material;
            catching_.push_if(true, i);
        } else if ((instance.flags & instance_flag::holdout) != 0 && is_camera_ray(path)) {
            held_out_.push_if(true, i);
        } else if ((instance.flags & instance_flag::area_light) != 0) {
            emitting_.push_if(!traces_light_paths(world_) && !is_camera_ray(path), i);
            shader_.pass(i, instance.material);
        } else if (passes_hull(instance.flags, path) &&
                   !is_from_behind(world_.primitives, rays_.queries[i], hits_[i])) {
            const bool is_unlit = (world_.materials.records[instance.material].flags & material_flag::unlit) != 0;
            emitting_.push_if(world_.materials.kinds[instance.material].emits && !is_unlit, i);
            shader_.pass(i, instance.material);
        } else {
            add_to_shader(i, instance.material, path.depth);
        }
    }

    [[gnu::always_inline]] void add_to_shader(uint32_t i, uint32_t material, uint32_t depth) {
        if (traces_light_paths(world_)) [[unlikely]] {
            if (depth < world_.max_depth) add_to_store(i, material);
        } else {
            emitting_.push_if(world_.materials.kinds[material].emits, i);
            if (sink_.format().has_albedo) first_hits_.push_if(depth == 0, i);
        }
        shader_.add(i, material, depth < world_.max_depth);
    }

    /// A shadow catcher merges as a diffuse surface does, whatever its material.
    [[gnu::noinline]] void add_to_store(uint32_t i, uint32_t material) {
        const bool is_catcher = (instance_at(i).flags & instance_flag::shadow_catcher) != 0;
        storing_.push_if(may_be_rough(world_.materials.kinds[material].type) || is_catcher, i);
    }

    /// Takes shadow rays to their lights, or through the next clear surface.
    [[gnu::noinline]] void trace_transparent_shadows(RayQueue<Path>& rays) {
        for (uint32_t i = 0; const ShadowRay<float>& ray : transparent_shadows_.fill(rays))
            connections_[i++] = ray.connection;
        const Bounce bounce = intersect(rays, connections_.data());
        const auto is_at_hull = [&](uint32_t i) {
            return passes_hull(instance_at(i).flags, rays.records[i]) &&
                   !is_from_behind(world_.primitives, rays.queries[i], hits_[i]);
        };
        const auto go_on = [&](uint32_t i) {
            if (hits_[i].instance == none) {
                escaped_.push_if(true, i);
            } else if (is_at_hull(i)) {
                shader_.pass(i, instance_at(i).material);
            } else if ((instance_at(i).flags & (instance_flag::solid | instance_flag::translucent)) != 0) {
                at_solids_.push_if(true, i);
            } else {
                shader_.add(i, instance_at(i).material, false);
            }
        };
        // What the camera sees behind a hidden surface is left to camera paths: see `note_skipped_surface`.
        const uint32_t opaque = traces_light_paths(world_) ? instance_flag::hidden_from_camera : 0;
        const auto is_blocked = [&](uint32_t i) {
            return (instance_at(i).flags & opaque) != 0 ||
                   (!world_.materials.kinds[instance_at(i).material].is_clear && !is_at_hull(i));
        };
        for (uint32_t i = 0; i < rays.size; ++i) {
            if (hits_[i].instance == none ? has(rays.records[i], path_flag::bent) : is_blocked(i)) continue;
            if (is_in_vacuum(rays.records[i])) {
                go_on(i);
            } else {
                in_media_.push_if(true, i);
            }
        }
        in_media_.drain([&](Batch batch) { keep_survivors(rays, batch, media_transmittance(bounce, batch), go_on); });
        escaped_.drain([&](Batch batch) { collect_shadow_rays(bounce, batch); });
        resolve_solids(bounce, [&](uint32_t i) { shader_.add(i, instance_at(i).material, false); });
        shader_.shade(bounce);
    }

    /// Clamps the samples whose paths have all ended, and moves them to the film.
    void flush_samples() {
        for (const PathRay<float>& ray : paths_.waiting()) clamp_->keep(ray.path.pixel);
        walks_.for_each_pixel([&](uint32_t pixel) { clamp_->keep(pixel); });
        clamp_->flush();
    }

    const World& world_;
    TraceCounts counts_;
    std::unique_ptr<SampleClamp> clamp_;
    Sink sink_;
    bool has_sky_ = !traces_light_paths(world_) && (!world_.lights.environments.empty() || !world_.lights.suns.empty());
    /// With no sky, only the camera's rays matter when they leave the scene, and only to the coverage.
    uint32_t flags_that_escape_ = sink_.offsets().missed != none ? path_flag::camera : 0;
    MediumStacks stacks_;
    RayStack<PathRay> paths_;
    RayStack<ShadowRay> transparent_shadows_;
    RandomWalks walks_;
    /// Those that are being traced.
    RayQueue<Path> rays_;
    ShadowQueue shadows_;
    std::array<Hit<float>, wavefront_size> hits_;
    std::array<Boundary<float>, wavefront_size> boundaries_;
    std::array<LightConnection<float>, wavefront_size> connections_;
    RayQueue<BoundaryProbe> probes_;
    Retracer retracer_;
    HiddenSolids hidden_solids_{world_, stacks_, rays_};
    Bin in_media_, at_solids_, catching_, held_out_, escaped_, emitting_, storing_, first_hits_;
    Shader shader_;
};

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): kernel.cpp declares it.
TraceCounts run_wavefront(const World& world, TileSource& tiles, Film& film) {
    return std::make_unique<Wavefront>(world, film)->run(tiles, film);
}

}  // namespace glimt::inline GLIMT_ISA
