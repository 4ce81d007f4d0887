#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>
#include <vdb/output.h>

#include <fstream>

namespace glimt::vdb {
namespace {

Index index_of(const openvdb::Coord& coord) { return {coord.x(), coord.y(), coord.z()}; }

/// Of fog only the active values count. The inside of a level set is inactive.
template <class Grid>
void write_grid(const Grid& grid) {
    if (!grid.transform().isLinear()) throw std::runtime_error("its grid is a frustum; resample it to a box");
    const bool is_level_set = grid.getGridClass() == openvdb::GRID_LEVEL_SET;
    const GridWriter writer(
        [&](Index index) {
            const openvdb::Vec3d p = grid.indexToWorld(openvdb::Coord(index[0], index[1], index[2]));
            return std::array{p.x(), p.y(), p.z()};
        },
        is_level_set);
    for (auto leaf = grid.tree().cbeginLeaf(); leaf; ++leaf) {
        writer.leaf(index_of(leaf->origin()), [&](uint32_t i) {
            return is_level_set || leaf->isValueOn(i) ? static_cast<float>(leaf->getValue(i)) : 0;
        });
    }
    auto tile = grid.tree().cbeginValueAll();
    for (tile.setMaxDepth(Grid::ValueAllCIter::LEAF_DEPTH - 1); tile; ++tile) {
        if (is_level_set || tile.isValueOn())
            writer.tile(index_of(tile.getCoord()), tile.getBoundingBox().dim().x(), static_cast<float>(*tile));
    }
}

}  // namespace

void write_open_grids(const std::string& path, const std::vector<std::string>& wanted) {
    openvdb::initialize();
    // Unlike `io::File`, a stream of ours can tell that the file is cut short.
    std::ifstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    openvdb::GridPtrVec grids = *openvdb::io::Stream(file, false).getGrids();
    std::erase_if(grids, [](const openvdb::GridBase::Ptr& grid) {
        return !grid->isType<openvdb::FloatGrid>() && !grid->isType<openvdb::DoubleGrid>();
    });
    std::vector<std::string> names(grids.size());
    std::ranges::transform(grids, names.begin(), &openvdb::GridBase::getName);
    write_wanted(names, wanted, [&](size_t i) {
        if (const auto floats = openvdb::gridPtrCast<openvdb::FloatGrid>(grids[i])) {
            write_grid(*floats);
            return;
        }
        write_grid(*openvdb::gridPtrCast<openvdb::DoubleGrid>(grids[i]));
    });
}

}  // namespace glimt::vdb
