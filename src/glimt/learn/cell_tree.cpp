#include <glimt/learn/cell_tree.h>

#include <algorithm>
#include <span>

namespace glimt {
namespace {

using CellKeys = std::span<CellKey<float>>;

/// Of a few of the keys. Their midpoint is robust both to far outliers and to the many equal values on a flat wall.
std::array<float, 2> quartiles_of(CellKeys keys, uint32_t axis) {
    std::array<float, 48> values{};
    const size_t count = min(keys.size(), values.size());
    for (size_t i = 0; i < count; ++i) values[i] = keys[i * keys.size() / count][axis];
    std::sort(values.begin(), values.begin() + count);
    return {values[count / 4], values[count * 3 / 4]};
}

/// Across the normals while they differ much, and then across the widest side.
uint32_t choose_split(CellKeys keys) {
    constexpr float unlike_normals = 0.7f;
    uint32_t split = 0;
    float widest = unlike_normals;
    for (const uint32_t axis : {3, 4, 5, 0, 1, 2}) {
        if (axis == 0 && split != 0) break;
        if (axis == 0) widest = 0;
        const auto [low, high] = quartiles_of(keys, axis);
        if (!(high - low > widest)) continue;
        widest = high - low;
        split = (std::bit_cast<uint32_t>(0.5f * (low + high)) & ~7U) | axis;
    }
    return split;
}

std::array<CellKeys, 2> divide(CellKeys keys, uint32_t& split) {
    split = choose_split(keys);
    const auto above =
        std::ranges::stable_partition(keys, [&](const CellKey<float>& key) { return !is_above(key, split); });
    return {keys.first(keys.size() - above.size()), keys.last(above.size())};
}

void grow(CellTree& tree, size_t index, CellKeys keys) {
    if (index >= tree.nodes.size() || keys.empty()) return;
    CellNode<float>& node = tree.nodes[index];
    const auto [below, above] = divide(keys, node.split);
    size_t child = 4 * index;
    for (const CellKeys quarter : divide(below, node.split_below)) grow(tree, ++child, quarter);
    for (const CellKeys quarter : divide(above, node.split_above)) grow(tree, ++child, quarter);
}

}  // namespace

CellTree make_cell_tree(std::vector<CellKey<float>> keys) {
    CellTree tree{std::vector<CellNode<float>>(CellTree::count / 3)};
    grow(tree, 0, keys);
    return tree;
}

}  // namespace glimt
