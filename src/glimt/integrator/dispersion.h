#pragma once

// A path takes a wavelength where it first meets a solid whose index depends on that, and keeps it to its end.

#include <glimt/integrator/bounce.h>

namespace glimt::inline GLIMT_ISA {

/// For rays whose boundaries have been resolved. It sets the indices of those to what they are at the wavelength.
[[gnu::noinline]] inline void disperse(const World& world, const MediumStacks& stacks, RayQueue<Path>& rays,
                                       const Hit<float>* hits, Boundary<float>* boundaries) {
    const Wavelength<float>* table = wavelengths();
    for (uint32_t i = 0; i < rays.size; ++i) {
        if (hits[i].instance == none) continue;
        Path<float>& path = rays.records[i];
        const uint32_t beyond = boundaries != nullptr ? boundaries[i].beyond : path.medium_stack;
        const float near = stacks.dispersion_of(path.medium_stack), far = stacks.dispersion_of(beyond);
        const uint32_t material = world.primitives.instances[hits[i].instance].material;
        if (near == 0 && far == 0 && !world.materials.kinds[material].disperses) continue;
        if (!has(path, path_flag::wavelength)) {
            const uint64_t u = uniform_bits(path.sampler, dimension::wavelength);
            path.flags |= static_cast<uint32_t>(1 + (u * wavelength_count >> 32)) << path_flag::wavelength_shift;
        }
        if (boundaries == nullptr) continue;
        const float term = table[path.flags >> path_flag::wavelength_shift].cauchy_term;
        boundaries[i].ior = dispersed(stacks.ior_of(path.medium_stack), near, term);
        boundaries[i].eta = dispersed(stacks.ior_of(beyond), far, term) / boundaries[i].ior;
    }
}

}  // namespace glimt::inline GLIMT_ISA
