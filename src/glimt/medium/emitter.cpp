#include <glimt/medium/emitter.h>
#include <glimt/sampling/hash.h>
#include <glimt/simd/exponential.h>

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

namespace glimt {
namespace {

constexpr int block_side = DensityGrid::brick_side / 2;

constexpr int block_row = block_side + 1, block_points = block_row * block_row * block_row;

LatticeIndex point_in_block(int i) { return {i % block_row, i / block_row % block_row, i / (block_row * block_row)}; }

/// The i-th cube of a larger one whose side is a power of two, in Morton order, which keeps samples stratified.
LatticeIndex morton_index(uint32_t i) {
    LatticeIndex index{};
    for (int bit = 0; i != 0; ++bit, i >>= 1) index[bit % 3] |= static_cast<int>(i & 1) << (bit / 3);
    return index;
}

/// The source is a sum of tents, one for each point. This is the running sum of their integrals within a block.
std::array<float, block_points> tent_sums(const DensityGrid& grid, LatticeIndex block) {
    const auto [x, y, z] = block;
    const DensityGrid::Brick brick = grid.brick_at({x / 2, y / 2, z / 2});
    const size_t first = corner_index({x % 2 * block_side, y % 2 * block_side, z % 2 * block_side});
    std::array<float, block_points> sums{};
    float sum = 0;
#pragma GCC unroll 125
    for (int i = 0; i < block_points; ++i) {
        const size_t corner = first + corner_index(point_in_block(i));
        float tent =
            grid.sources.empty() ? grid.densities[brick.densities][corner] : mean(grid.sources[brick.sources][corner]);
        for (const int place : point_in_block(i)) tent *= place % block_side == 0 ? 0.5f : 1;
        sums[i] = sum += tent;
    }
    return sums;
}

/// The part of a tent at that place that lies within the block.
double sample_tent(int place, double u) {
    if (place % block_side == 0) u = (u + (place == 0 ? 1 : 0)) / 2;
    return place + (u < 0.5 ? sqrt(2 * u) - 1 : 1 - sqrt(2 - 2 * u));
}

/// Calls `visit(block, source)` for those of a node that emit.
void for_each_block(const DensityGrid& grid, LatticeIndex node, auto visit) {
    for (uint32_t i = 0; i < 8 * DensityGrid::node_size; ++i) {
        LatticeIndex block = morton_index(i);
        for (size_t axis = 0; axis < 3; ++axis) block[axis] += 2 * DensityGrid::node_side * node[axis];
        const DensityGrid::Brick brick = grid.brick_at({block[0] / 2, block[1] / 2, block[2] / 2});
        if ((grid.sources.empty() ? brick.densities : brick.sources) == 0) continue;
        if (const float source = tent_sums(grid, block).back(); source > 0) visit(block, source);
    }
}

Box<double> box_of(LatticeIndex block) {
    const Point<double> low = as<Point>(as<Vector>(point_of(block)) * double{block_side});
    return {low, low + Vector<double>{block_side, block_side, block_side}};
}

/// Roughly the share of a block's light that leaves the grid. It is never 0, since scattering lets more out.
double escaping_share(const Grid& grid, LatticeIndex block, float extinction) {
    constexpr double floor = 0.01, opaque = 6;
    const Frame<double>& placement = grid.placement();
    double sum = 0;
    for (const Vector<double> axis :
         {Vector<double>{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}) {
        const Ray<double> ray{to_world(placement, center(box_of(block)) + axis * (block_side / 2.0)),
                              direction_of(to_world(placement.axes, axis))};
        sum += exp32(-extinction * static_cast<float>(grid.column(ray, infinity<double>, opaque / extinction).mass));
    }
    return floor + sum / 6;
}

}  // namespace

VolumeEmitter::VolumeEmitter(Grid grid, uint32_t medium_id, Rgb<float> source, Rgb<float> extinction)
    : medium(medium_id), grid_(std::move(grid)), source_(source) {
    const DensityGrid& densities = grid_.densities();
    const auto [nx, ny, nz] = densities.root_size;
    for (int node = 0; node < nx * ny * nz; ++node) {
        if (densities.root[node] == 0) continue;
        for_each_block(densities, {node % nx, node / nx % ny, node / nx / ny}, [&](LatticeIndex block, float own) {
            blocks_.push_back(block);
            sums_.push_back(own);
        });
    }
    const float least_extinction = min(extinction.r, min(extinction.g, extinction.b));
    tbb::parallel_for(size_t{0}, blocks_.size(),
                      [&](size_t i) { sums_[i] *= escaping_share(grid_, blocks_[i], least_extinction); });

    double squares = 0;
    Box<double> within;
    for (size_t i = 0; i < blocks_.size(); ++i) {
        squares += square(sums_[i]) / (block_side * block_side * block_side);
        within = merge(within, box_of(blocks_[i]));
    }
    std::partial_sum(sums_.begin(), sums_.end(), sums_.begin());
    if (!(squares > 0)) return;
    const double cell_volume = abs(determinant(grid_.placement().axes));
    const Box<double> placed = to_world(grid_.placement(), within);
    power = sums_.back() * cell_volume * mean(source);
    bounds = {cast<float>(placed.min), cast<float>(placed.max)};
    size = static_cast<float>(glimt::power(cell_volume * square(sums_.back()) / squares, 1.0 / 3));
}

VolumeEmitter::Sample VolumeEmitter::sample(Vector2<float> u) const {
    const uint32_t first = hash(std::bit_cast<uint32_t>(u.x), std::bit_cast<uint32_t>(u.y)), second = hash(first);
    const double place = (u.x + 0x1p-24 * to_fraction(hash(second))) * sums_.back();
    const size_t i = min(static_cast<size_t>(std::ranges::upper_bound(sums_, place) - sums_.begin()), sums_.size() - 1);
    const double before = i > 0 ? sums_[i - 1] : 0, weight = sums_[i] - before;
    const std::array<float, block_points> tents = tent_sums(grid_.densities(), blocks_[i]);
    const auto wanted = static_cast<float>((place - before) / weight * tents.back());
    const auto [x, y, z] = point_in_block(
        min(static_cast<int>(std::ranges::upper_bound(tents, wanted) - tents.begin()), block_points - 1));
    const Point<double> p =
        box_of(blocks_[i]).min +
        Vector<double>{sample_tent(x, u.y), sample_tent(y, to_fraction(first)), sample_tent(z, to_fraction(second))};
    const Rgb<float> source = grid_.source_at(p);
    const double density =
        weight / sums_.back() * mean(source) / tents.back() / abs(determinant(grid_.placement().axes));
    return {to_world(grid_.placement(), p),
            density > 0 ? source_ * cast<float>(cast<double>(source) * (1 / density)) : Rgb<float>{}};
}

}  // namespace glimt
