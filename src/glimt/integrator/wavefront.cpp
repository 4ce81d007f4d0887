// The integrator's loop, compiled once for each instruction set. Paths are sorted by the work that they need, so that
// lanes stay full (Áfra et al. 2016, "Local Shading Coherence Extraction for SIMD-Efficient Path Tracing on CPUs").

#include <glimt/integrator/camera_paths.h>
#include <glimt/integrator/emission.h>
#include <glimt/integrator/surfaces.h>

#include <memory>

namespace glimt::inline GLIMT_ISA {
namespace {

class Wavefront {
  public:
    Wavefront(const World& world, Film& film) : world_(world), film_(film) {}

    TraceCounts run(TileSource& tiles) {
        CameraPaths camera(world_, tiles, film_);
        for (size_t turn = 0;; turn = 1 - turn) {
            RayQueue<Path>& paths = paths_[turn];
            camera.refill(paths);
            if (paths.size == 0) return counts_;
            world_.accelerator.intersect(paths.rays(), {}, hits_.data());
            sort(paths);
            const Bounce bounce{world_, paths, hits_.data(), paths_[1 - turn], shadows_, film_, counts_};
            shade(bounce);
            trace_shadows(bounce);
            counts_.rays += std::exchange(paths.size, 0) + std::exchange(shadows_.size, 0);
        }
    }

  private:
    void sort(const RayQueue<Path>& paths) {
        const Primitives& primitives = world_.primitives;
        const bool has_sky = !world_.lights.environments.empty() || !world_.lights.suns.empty();
        for (uint32_t i = 0; i < paths.size; ++i) {
            const Hit<float>& hit = hits_[i];
            if (hit.instance == none) {
                escaped_.push_if(has_sky, i);
                continue;
            }
            const MaterialKind kind = world_.materials.kinds[primitives.instances[hit.instance].material];
            glowing_.push_if(kind.emits, i);
            scattering(kind.lobes).push_if(kind.lobes != Lobes::Black && paths.records[i].depth < world_.max_depth, i);
        }
    }

    void shade(const Bounce& bounce) {
        escaped_.drain([&](Batch batch) { collect_sky(bounce, batch); });
        glowing_.drain([&](Batch batch) { collect_glow(bounce, batch); });
        for (size_t i = 0; i < lobes_count; ++i) {
            scattering_[i].drain(
                [&](Batch batch) { scatter_at_surface(bounce, static_cast<Lobes>(i), shading_point(bounce, batch)); });
        }
    }

    void trace_shadows(const Bounce& bounce) {
        world_.accelerator.occlude(shadows_.rays(), {}, blocked_.data());
        uint32_t lit = 0;
        for (uint32_t i = 0; i < shadows_.size; ++i) {  // Packed first, to spare a branch that cannot be predicted.
            shadows_.records[lit] = shadows_.records[i];
            lit += blocked_[i] ? 0 : 1;
        }
        for (uint32_t i = 0; i < lit; ++i) bounce.deposit(shadows_.records[i]);
    }

    Bin& scattering(Lobes lobes) { return scattering_[static_cast<size_t>(lobes)]; }

    const World& world_;
    Film& film_;
    TraceCounts counts_;
    /// This bounce's paths and the next one's, by turns.
    std::array<RayQueue<Path>, 2> paths_;
    RayQueue<Contribution> shadows_;
    std::array<Hit<float>, wavefront_size> hits_;
    std::array<bool, wavefront_size> blocked_;
    Bin escaped_, glowing_;
    std::array<Bin, lobes_count> scattering_;
};

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): kernel.cpp declares it.
TraceCounts run_wavefront(const World& world, TileSource& tiles, Film& film) {
    return std::make_unique<Wavefront>(world, film)->run(tiles);
}

}  // namespace glimt::inline GLIMT_ISA
