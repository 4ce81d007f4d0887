#include <glimt/io/scene_builder.h>
#include <glimt/io/vdb/voxels.h>

#include <algorithm>
#include <set>

namespace glimt {
namespace {

/// 2^30 voxels, which take 6 GB.
constexpr CountLimit block_limit{"blocks of 8 x 8 x 8 voxels in a grid", 1 << 21};

Error too_wide(const Location& at) {
    return {at, "the grid's voxels lie too far apart: the limit is a box of 2^45 voxels"};
}

/// Calls `visit(index)` for each in a box, with x running fastest.
void for_each_index(LatticeIndex first, LatticeIndex last, auto visit) {
    for (int z = first[2]; z <= last[2]; ++z) {
        for (int y = first[1]; y <= last[1]; ++y) {
            for (int x = first[0]; x <= last[0]; ++x) visit(LatticeIndex{x, y, z});
        }
    }
}

LatticeIndex shifted(LatticeIndex index, int by) { return {index[0] + by, index[1] + by, index[2] + by}; }

LatticeIndex block_of(Point<double> p) {
    const auto along = [](double x) { return static_cast<int>(floor(clamp(x / Voxels::side, -1e9, 1e9))); };
    return {along(p.x), along(p.y), along(p.z)};
}

/// Of a point in its block.
size_t place_of(LatticeIndex point) {
    constexpr int last = Voxels::side - 1;
    return (((point[2] & last) * Voxels::side) + (point[1] & last)) * Voxels::side + (point[0] & last);
}

/// A brick has the block with its index, and the first points of the next ones.
DensityGrid::Corners<float> corners_of(const Voxels& voxels, LatticeIndex brick) {
    std::array<const Voxels::Block*, 8> blocks{};
    for_each_index(brick, shifted(brick, 1),
                   [&, i = 0](LatticeIndex index) mutable { blocks[i++] = voxels.find(index); });
    DensityGrid::Corners<float> corners{};
    for_each_index({}, shifted({}, Voxels::side), [&](LatticeIndex point) {
        const Voxels::Block* block =
            blocks[point[0] / Voxels::side + point[1] / Voxels::side * 2 + point[2] / Voxels::side * 4];
        if (block != nullptr) corners[corner_index(point)] = (*block)[place_of(point)];
    });
    return corners;
}

class GridBuilder {
  public:
    /// `first` and `last` are the corners of the box of all its bricks.
    GridBuilder(LatticeIndex first, LatticeIndex last, size_t count, bool has_sources, const Location& at)
        : first_(first) {
        double nodes = 1;
        for (size_t axis = 0; axis < 3; ++axis) {
            const int64_t bricks = int64_t{last[axis]} - first[axis] + 1;
            if (bricks > 1 << 20) throw too_wide(at);
            nodes *= grid_.root_size[axis] = static_cast<int>((bricks - 1) / DensityGrid::node_side + 1);
        }
        if (nodes > 1 << 24) throw too_wide(at);
        grid_.root.assign(static_cast<size_t>(nodes), 0);
        grid_.bounds = {};
        grid_.densities.reserve(count + 1);  // Pages that stay unused take no memory.
        if (has_sources) grid_.sources.resize(1);
    }

    void add(LatticeIndex brick, const DensityGrid::Corners<float>& densities,
             const DensityGrid::Corners<Rgb<float>>* sources, const Location& at) {
        constexpr size_t side = DensityGrid::node_side;
        const size_t x = brick[0] - first_[0], y = brick[1] - first_[1], z = brick[2] - first_[2];
        const Box<double> filled = filled_box(densities, sources);
        if (is_empty(filled)) return;
        const Vector<double> offset = (point_of(brick) - point_of(first_)) * double{Voxels::side};
        grid_.bounds = merge(grid_.bounds, Box<double>{filled.min + offset, filled.max + offset});
        uint32_t& node = grid_.root[(z / side * grid_.root_size[1] + y / side) * grid_.root_size[0] + x / side];
        if (node == 0) {
            CountLimit{"cubes of 128 voxels a side in a grid", 1 << 15}.check(grid_.nodes.size(), at);
            node = static_cast<uint32_t>(grid_.nodes.size());
            grid_.nodes.emplace_back();
        }
        DensityGrid::Brick& entry = grid_.nodes[node][(z % side * side + y % side) * side + x % side];
        entry.densities = store(densities);
        if (sources == nullptr || std::ranges::count(*sources, Rgb<float>{}) == std::ssize(*sources)) return;
        entry.sources = static_cast<uint32_t>(grid_.sources.size());
        grid_.sources.push_back(*sources);
    }

    DensityGrid finish() && {
        if (is_empty(grid_.bounds)) grid_.bounds = DensityGrid{}.bounds;
        return std::move(grid_);
    }

  private:
    /// The cells of a brick that hold anything.
    static Box<double> filled_box(const DensityGrid::Corners<float>& densities,
                                  const DensityGrid::Corners<Rgb<float>>* sources) {
        LatticeIndex low = shifted({}, Voxels::side + 1), high = shifted({}, -1);
        for_each_index({}, shifted({}, Voxels::side), [&](LatticeIndex point) {
            const size_t i = corner_index(point);
            if (densities[i] == 0 && (sources == nullptr || (*sources)[i] == Rgb<float>{})) return;
            for (size_t axis = 0; axis < 3; ++axis) {
                low[axis] = min(low[axis], max(point[axis] - 1, 0));
                high[axis] = max(high[axis], min(point[axis] + 1, Voxels::side));
            }
        });
        return {point_of(low), point_of(high)};
    }

    /// Bricks of one constant density share it.
    uint32_t store(const DensityGrid::Corners<float>& densities) {
        const auto next = static_cast<uint32_t>(grid_.densities.size());
        if (std::ranges::count(densities, densities[0]) == std::ssize(densities)) {
            const auto [entry, is_new] = constants_.try_emplace(densities[0], next);
            if (!is_new) return entry->second;
        }
        grid_.densities.push_back(densities);
        return next;
    }

    LatticeIndex first_;
    DensityGrid grid_;
    std::map<float, uint32_t> constants_{{0, 0}};
};

/// In order. A brick that comes before a block has corners in it.
std::vector<LatticeIndex> bricks_of(const Voxels& density, std::span<const Voxels> others) {
    std::vector<LatticeIndex> bricks;
    const auto add = [&](const Voxels& voxels) {
        for (const auto& [index, block] : voxels.blocks())
            for_each_index(shifted(index, -1), index, [&](LatticeIndex brick) { bricks.push_back(brick); });
        std::ranges::sort(bricks);
        bricks.erase(std::ranges::unique(bricks).begin(), bricks.end());
    };
    add(density);
    std::ranges::for_each(others, add);
    block_limit.check(bricks.size(), density.location());
    return bricks;
}

DensityGrid::Corners<Rgb<float>> sources_of(const EmissionField& emission, LatticeIndex brick,
                                            const DensityGrid::Corners<float>& densities) {
    std::vector<DensityGrid::Corners<float>> inputs;
    inputs.reserve(emission.inputs.size());
    for (const Voxels& input : emission.inputs) inputs.push_back(corners_of(input, brick));
    DensityGrid::Corners<Rgb<float>> sources{};
    std::vector<float> values(inputs.size());
    for (size_t i = 0; i < sources.size(); ++i) {
        std::ranges::transform(inputs, values.begin(), [&](const auto& input) { return input[i]; });
        const auto [r, g, b] = at_least_black(emission.source(densities[i], values));
        sources[i] = {min(r, magnitude_limit), min(g, magnitude_limit), min(b, magnitude_limit)};
    }
    return sources;
}

}  // namespace

void Voxels::add(LatticeIndex index, const Block& block) {
    if (!std::ranges::all_of(block, [](float value) { return abs(value) <= magnitude_limit; }))
        throw Error(at_, "the grid has a value that is not finite, or is above the limit of 1e18");
    if (std::ranges::count(block, 0.0f) == std::ssize(block)) return;
    block_limit.check(stored_.size() + 1, at_);
    blocks_[index] = &stored_.emplace_back(block);
}

void Voxels::fill(LatticeIndex first, int count, float value) {
    if (value == 0) return;
    block_limit.check(blocks_.size() + size_t{1} * count * count * count, at_);
    Block block{};
    block.fill(value);
    add(first, block);
    for_each_index(first, shifted(first, count - 1), [&](LatticeIndex index) { blocks_[index] = &stored_.back(); });
}

const Voxels::Block* Voxels::find(LatticeIndex index) const {
    const auto entry = blocks_.find(index);
    return entry != blocks_.end() ? entry->second : nullptr;
}

float Voxels::interpolated(Point<double> p) const {
    const Point<double> corner{floor(p.x), floor(p.y), floor(p.z)};
    double sum = 0;
    for_each_index({}, {1, 1, 1}, [&](LatticeIndex step) {
        const Point<double> point = corner + as<Vector>(point_of(step));
        const Block* block = find(block_of(point));
        if (block == nullptr) return;
        const auto [x, y, z] = abs(p - point);
        const auto [i, j, k] = as<Vector>(point) - as<Vector>(point_of(block_of(point))) * double{side};
        sum += (1 - x) * (1 - y) * (1 - z) *
               (*block)[place_of({static_cast<int>(i), static_cast<int>(j), static_cast<int>(k)})];
    });
    return static_cast<float>(sum);
}

Voxels Voxels::resampled(const Frame<double>& placement) const {
    const Frame<double> forth = inverse(placement).value_or(Frame<double>{}) * to_world,
                        back = inverse(forth).value_or(Frame<double>{});
    std::set<LatticeIndex> reached;
    for (const auto& [index, block] : blocks_) {
        const Point<double> low = as<Point>(as<Vector>(point_of(index)) * double{side});
        const Box<double> box =
            glimt::to_world(forth, Box<double>{low - Vector<double>{1, 1, 1}, low + Vector<double>{side, side, side}});
        const auto [x, y, z] = diagonal(box) / double{side} + Vector<double>{2, 2, 2};
        block_limit.check(reached.size() + static_cast<size_t>(min(x * y * z, 1e18)), at_);
        for_each_index(block_of(box.min), block_of(box.max), [&](LatticeIndex other) { reached.insert(other); });
    }
    Voxels result(placement, at_);
    for (const LatticeIndex index : reached) {
        Block block{};
        for_each_index({}, shifted({}, side - 1), [&](LatticeIndex point) {
            block[place_of(point)] =
                interpolated(glimt::to_world(back, point_of(point) + as<Vector>(point_of(index)) * double{side}));
        });
        result.add(index, block);
    }
    return result;
}

Voxels dense_voxels(LatticeIndex size, const std::function<double(size_t)>& value, const Frame<double>& box,
                    const Location& at) {
    const Vector<double> cell{1.0 / size[0], 1.0 / size[1], 1.0 / size[2]};
    Voxels voxels(box * Frame<double>{as<Point>(cell / 2.0), scaling(cell)}, at);
    for_each_index({}, block_of(point_of(shifted(size, -1))), [&](LatticeIndex index) {
        const LatticeIndex first{index[0] * Voxels::side, index[1] * Voxels::side, index[2] * Voxels::side};
        const auto [x, y, z] = shifted(first, Voxels::side);
        Voxels::Block block{};
        for_each_index(first, {min(x, size[0]) - 1, min(y, size[1]) - 1, min(z, size[2]) - 1}, [&](LatticeIndex p) {
            block[place_of(p)] =
                static_cast<float>(value((static_cast<size_t>(p[2]) * size[1] + p[1]) * size[0] + p[0]));
        });
        voxels.add(index, block);
    });
    return voxels;
}

void set_grid(Medium& medium, const Voxels& density, EmissionField emission, std::optional<LatticeIndex> size) {
    for (Voxels& input : emission.inputs) {
        if (input.to_world != density.to_world) input = input.resampled(density.to_world);
    }
    const std::vector<LatticeIndex> bricks = bricks_of(density, emission.inputs);
    LatticeIndex first = bricks.empty() ? LatticeIndex{} : bricks.front(), last = first;
    for (const LatticeIndex& brick : bricks) {
        for (size_t axis = 0; axis < 3; ++axis)
            std::tie(first[axis], last[axis]) = std::pair(min(first[axis], brick[axis]), max(last[axis], brick[axis]));
    }
    GridBuilder builder(first, last, bricks.size(), static_cast<bool>(emission.source), density.location());
    for (const LatticeIndex& brick : bricks) {
        DensityGrid::Corners<float> densities = corners_of(density, brick);
        for (float& value : densities) value = max(value, 0.0f);
        const auto sources = emission.source ? std::optional(sources_of(emission, brick, densities)) : std::nullopt;
        builder.add(brick, densities, sources ? &*sources : nullptr, density.location());
    }
    DensityGrid grid = std::move(builder).finish();
    const Vector<double> origin = as<Vector>(point_of(first)) * double{Voxels::side}, half{0.5, 0.5, 0.5};
    if (size)
        grid.bounds = {max(grid.bounds.min, as<Point>(-half - origin)),
                       min(grid.bounds.max, point_of(*size) - half - origin)};
    medium.placement = density.to_world * Frame<double>{as<Point>(origin)};
    medium.grid = std::make_shared<const DensityGrid>(std::move(grid));
}

}  // namespace glimt
