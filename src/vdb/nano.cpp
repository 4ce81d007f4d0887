#include <nanovdb/util/IO.h>
#include <vdb/output.h>

#include <algorithm>
#include <fstream>
#include <span>

namespace glimt::vdb {
namespace {

Index index_of(const nanovdb::Coord& coord) { return {coord[0], coord[1], coord[2]}; }

template <class Node>
void write_tiles(std::span<const Node> nodes, const GridWriter& writer, bool takes_inactive) {
    for (const Node& node : nodes) {
        for (uint32_t i = 0; i < Node::SIZE; ++i) {
            if (node.childMask().isOn(i) || !(takes_inactive || node.valueMask().isOn(i))) continue;
            const nanovdb::Coord origin = node.offsetToGlobalCoord(i);
            writer.tile(index_of(origin), Node::ChildNodeType::DIM, static_cast<float>(node.getValue(origin)));
        }
    }
}

template <class Root>
void write_root_tiles(const Root& root, const GridWriter& writer, bool takes_inactive) {
    for (uint32_t i = 0; i < root.tileCount(); ++i) {
        const auto& tile = *root.data()->tile(i);
        if (tile.child != 0 || !(takes_inactive || tile.state != 0)) continue;
        writer.tile(index_of(tile.origin()), Root::ChildNodeType::DIM, static_cast<float>(tile.value));
    }
}

/// Says whether the grid has that type.
template <class T>
bool write_as(const nanovdb::GridHandle<>& handle) {
    const nanovdb::NanoGrid<T>* grid = handle.grid<T>();
    if (grid == nullptr) return false;
    const auto& tree = grid->tree();
    const GridWriter writer(
        [&](Index index) {
            const nanovdb::Vec3d p = grid->indexToWorld(nanovdb::Vec3d(index[0], index[1], index[2]));
            return std::array{p[0], p[1], p[2]};
        },
        grid->isLevelSet());
    for (const auto& leaf : std::span(tree.template getFirstNode<0>(), tree.nodeCount(0))) {
        writer.leaf(index_of(leaf.origin()), [&](uint32_t i) {
            return grid->isLevelSet() || leaf.isActive(i) ? static_cast<float>(leaf.getValue(i)) : 0;
        });
    }
    write_tiles(std::span(tree.template getFirstNode<1>(), tree.nodeCount(1)), writer, grid->isLevelSet());
    write_tiles(std::span(tree.template getFirstNode<2>(), tree.nodeCount(2)), writer, grid->isLevelSet());
    write_root_tiles(tree.root(), writer, grid->isLevelSet());
    return true;
}

bool holds_numbers(nanovdb::GridType type) {
    using enum nanovdb::GridType;
    return std::ranges::count(std::array{Float, Double, Fp4, Fp8, Fp16, FpN}, type) > 0;
}

}  // namespace

void write_nano_grids(const std::string& path, const std::vector<std::string>& wanted) {
    std::ifstream file(path, std::ios::binary);
    std::vector<std::string> names;
    for (const nanovdb::io::GridMetaData& grid : nanovdb::io::readGridMetaData(file)) {
        if (holds_numbers(grid.gridType)) names.push_back(grid.gridName);
    }
    write_wanted(names, wanted, [&](size_t i) {
        std::ifstream again(path, std::ios::binary);
        const nanovdb::GridHandle<> handle = nanovdb::io::readGrid(again, names[i]);
        const bool is_written = write_as<float>(handle) || write_as<double>(handle) || write_as<nanovdb::Fp4>(handle) ||
                                write_as<nanovdb::Fp8>(handle) || write_as<nanovdb::Fp16>(handle) ||
                                write_as<nanovdb::FpN>(handle);
        if (!is_written) throw std::runtime_error("a grid is not of the type that its header gives");
    });
}

}  // namespace glimt::vdb
