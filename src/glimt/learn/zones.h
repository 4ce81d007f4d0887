#pragma once

// A k-d tree that divides the points where paths scatter into zones, by position and by normal. Zones are equally
// busy, so they are small where many paths go, and a scene's size and units do not matter.

#include <glimt/math/vector.h>
#include <glimt/simd/records.h>

#include <vector>

namespace glimt {

/// A position, then the normal on the viewer's side; zero in a medium.
template <class F>
using Place = std::array<F, 6>;

/// Two levels of the tree. The lowest three bits of each cut name its axis.
template <class F>
struct ZoneNode {
    UintOf<F> cut, cut_below, cut_above, unused;
};

struct Zones {
    static constexpr int levels = 12;
    /// Those that share their upper bits are neighbours.
    static constexpr uint32_t count = 1 << levels;

    /// The children of node i are 4i + 1 to 4i + 4.
    std::vector<ZoneNode<float>> nodes;
};

[[nodiscard]] Zones make_zones(std::vector<Place<float>> places);

inline namespace GLIMT_ISA {

template <Real F>
Place<F> place_at(Point<F> position, Vector<F> normal) {
    return {position.x, position.y, position.z, normal.x, normal.y, normal.z};
}

template <Real F>
Mask<F> is_above(const Place<F>& place, UintOf<F> cut) {
    const Mask<F> one = (cut & 1U) != 0U;
    const F along = select((cut & 2U) != 0U, select(one, place[3], place[2]), select(one, place[1], place[0]));
    return select((cut & 4U) != 0U, select(one, place[5], place[4]), along) > std::bit_cast<F>(cut);
}

/// Of several vectors at once, since each one's descent spends most of its time waiting for loads.
template <size_t Count>
std::array<Uint, Count> zones_of(const Zones& zones, const std::array<Place<Float>, Count>& places) {
    std::array<Uint, Count> indices{};
    for (int level = 0; level < Zones::levels; level += 2) {
        for (size_t i = 0; i < Count; ++i) {
            const ZoneNode<Float> node =
                level == 0 ? broadcast<Float>(zones.nodes[0]) : gather(zones.nodes, indices[i]);
            const Bool first = is_above(places[i], node.cut);
            const Bool second = is_above(places[i], select(first, node.cut_above, node.cut_below));
            indices[i] = (indices[i] << 2) + select(first, Uint(3U), 1U) + select(second, Uint(1U), 0U);
        }
    }
    for (Uint& index : indices) index = index - Zones::count / 3;
    return indices;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
