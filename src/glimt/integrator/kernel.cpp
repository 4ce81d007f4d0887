#include <glimt/integrator/kernel.h>
#include <glimt/integrator/shading_normal.h>
#include <glimt/simd/dispatch.h>

namespace glimt {

GLIMT_DECLARE_KERNEL(TraceCounts run_wavefront(const World& world, TileSource& tiles, Film& film))

TraceCounts trace_tiles(Isa isa, const World& world, TileSource& tiles, Film& film) {
    const FlushDenormals flush;
    return GLIMT_KERNEL(isa, run_wavefront)(world, tiles, film);
}

std::vector<Vector<float>> shading_normals(const World& world, std::span<const Query<float>> queries,
                                           std::span<const Hit<float>> hits) {
    const FlushDenormals flush;
    const auto count = static_cast<uint32_t>(hits.size());
    std::vector<Vector<float>> normals(count);
    for (uint32_t first = 0; first < count; first += lane_count) {
        const Bool is_busy = lane_numbers() < count - first;
        const Uint index = select(is_busy, lane_numbers() + first, first);
        const Surface<Float> surface =
            surface_at(world.primitives, gather(queries.data(), index), gather(hits.data(), index));
        const Vector<Float> normal = mapped_normal(world, surface, gather(world.materials.records, surface.material));
        for_each_lane(is_busy, [&](int i) { normals[first + i] = lane(normal, i); });
    }
    return normals;
}

}  // namespace glimt
