#pragma once

// The mean radiance that diffuse rays find, in a hashed grid (Ward, Rubinstein and Clear 1988, "A Ray Tracing Solution
// for Diffuse Interreflection"; Binder, Fricke and Keller 2019, "Massively Parallel Path Space Filtering"). A path that
// has spread over many cells takes that mean in place of its next ray. The cells are filled by paths that came there in
// the same way, so light is blurred, and hardly any is gained or lost.

#include <glimt/sampling/hash.h>
#include <glimt/sampling/spectrum.h>
#include <glimt/simd/records.h>

#include <vector>

namespace glimt {

template <class F>
struct IrradianceCell {
    /// Two hashes of its key: for its place in a table, and to tell it from others there. The second is never zero.
    UintOf<F> place, check;
    F size;
};

template <class F>
struct IrradianceEntry {
    /// Negative in a channel that no path has measured.
    Spectrum<F> radiance;
    UintOf<F> check;
    /// The bounds of its samples. It stands for no point beyond them, since a wall may lie between.
    Point<F> low, high;
    std::array<F, 2> unused{};
};

struct IrradianceCache {
    /// The greatest size of a cell, over a path's footprint.
    float cell_scale = 0;
    /// For each place, an index into the entries. Their count is a power of two, or zero if the cache is empty.
    std::vector<uint32_t> table{};
    /// The first matches no cell.
    std::vector<IrradianceEntry<float>> entries{};
    /// For each entry, the red, green and blue of each of the film's light groups.
    std::vector<float> parts{};
    uint32_t light_groups = 0;
};

inline namespace GLIMT_ISA {

/// Points share a cell if they are near, face about the same way, and have the same `state`.
inline IrradianceCell<Float> irradiance_cell(Point<Float> position, Vector<Float> normal, Float most_size, Uint state) {
    const Uint exponent = std::bit_cast<Uint>(clamp(most_size, 1e-30f, 1e30f)) >> 23;
    const auto per_size = std::bit_cast<Float>((254U - exponent) << 23);
    const auto along = [&](Float x, Float facing) {
        const Uint side = select(facing > 0.4f, Uint(1U), select(facing < -0.4f, Uint(2U), 0U));
        return (std::bit_cast<Uint>(x * per_size + 0x1.8p23f) << 2) + side;  // The sum rounds to an integer.
    };
    const Uint x = along(position.x, normal.x), y = along(position.y, normal.y), z = along(position.z, normal.z);
    state = hash(state, exponent);
    return {hash(state + x * 0x9e3779b1U + y * 0x85ebca77U + z * 0xc2b2ae3dU),
            (state ^ (x * 0x27d4eb2fU + y * 0x165667b1U + z * 0xd3a2646dU)) | 1U, std::bit_cast<Float>(exponent << 23)};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
