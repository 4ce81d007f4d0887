#include <glimt/learn/zones.h>

#include <algorithm>
#include <span>

namespace glimt {
namespace {

using Places = std::span<Place<float>>;

/// Of a few of the places. Unlike a mean or a median, they mind neither far outliers nor the ties on a flat wall.
std::array<float, 2> quartiles_of(Places places, uint32_t axis) {
    std::array<float, 48> values{};
    const size_t count = min(places.size(), values.size());
    for (size_t i = 0; i < count; ++i) values[i] = places[i * places.size() / count][axis];
    std::sort(values.begin(), values.begin() + count);
    return {values[count / 4], values[count * 3 / 4]};
}

/// Across the normals while they differ much, and then across the widest side.
uint32_t choose_cut(Places places) {
    constexpr float unlike_normals = 0.7f;
    uint32_t cut = 0;
    float widest = unlike_normals;
    for (const uint32_t axis : {3, 4, 5, 0, 1, 2}) {
        if (axis == 0 && cut != 0) break;
        if (axis == 0) widest = 0;
        const auto [low, high] = quartiles_of(places, axis);
        if (!(high - low > widest)) continue;
        widest = high - low;
        cut = (std::bit_cast<uint32_t>(0.5f * (low + high)) & ~7U) | axis;
    }
    return cut;
}

std::array<Places, 2> divide(Places places, uint32_t& cut) {
    cut = choose_cut(places);
    const auto above =
        std::ranges::stable_partition(places, [&](const Place<float>& place) { return !is_above(place, cut); });
    return {places.first(places.size() - above.size()), places.last(above.size())};
}

void grow(Zones& zones, size_t index, Places places) {
    if (index >= zones.nodes.size() || places.empty()) return;
    ZoneNode<float>& node = zones.nodes[index];
    const auto [below, above] = divide(places, node.cut);
    size_t child = 4 * index;
    for (const Places quarter : divide(below, node.cut_below)) grow(zones, ++child, quarter);
    for (const Places quarter : divide(above, node.cut_above)) grow(zones, ++child, quarter);
}

}  // namespace

Zones make_zones(std::vector<Place<float>> places) {
    Zones zones{std::vector<ZoneNode<float>>(Zones::count / 3)};
    grow(zones, 0, places);
    return zones;
}

}  // namespace glimt
