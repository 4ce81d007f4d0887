#include <glimt/integrator/kernel.h>
#include <glimt/simd/dispatch.h>

namespace glimt {

GLIMT_DECLARE_KERNEL(TraceCounts run_wavefront(const World& world, TileSource& tiles, Film& film))

TraceCounts trace_tiles(Isa isa, const World& world, TileSource& tiles, Film& film) {
    const FlushDenormals flush;
    return GLIMT_KERNEL(isa, run_wavefront)(world, tiles, film);
}

}  // namespace glimt
