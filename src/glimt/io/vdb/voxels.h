#pragma once

#include <glimt/base/error.h>
#include <glimt/math/frame.h>
#include <glimt/scene/medium.h>

#include <deque>
#include <functional>
#include <map>
#include <span>

namespace glimt {

/// Values at the points of a lattice, as files have them: in cubic blocks, and zero elsewhere.
class Voxels {
  public:
    static constexpr int side = DensityGrid::brick_side;
    /// x runs fastest, then y.
    using Block = std::array<float, size_t{side} * side * side>;

    /// Errors are reported at `at`.
    Voxels(const Frame<double>& placement, Location at) : to_world(placement), at_(std::move(at)) {}

    /// A block's index is that of its first point over `side`. These throw `Error` for a value that is not finite or
    /// is above the limit, and for too many blocks.
    void add(LatticeIndex index, const Block& block);
    /// A cube of that many blocks a side, which share their memory.
    void fill(LatticeIndex first, int count, float value);

    [[nodiscard]] const std::map<LatticeIndex, const Block*>& blocks() const { return blocks_; }
    [[nodiscard]] const Location& location() const { return at_; }
    /// Null if it is all zero.
    [[nodiscard]] const Block* find(LatticeIndex index) const;
    /// The same field, interpolated at the points of another lattice.
    [[nodiscard]] Voxels resampled(const Frame<double>& placement) const;

    Voxels(Voxels&&) = default;
    Voxels& operator=(Voxels&&) = default;
    ~Voxels() = default;

    /// From the lattice; invertible.
    Frame<double> to_world;

  private:
    [[nodiscard]] float interpolated(Point<double> p) const;

    Location at_;
    std::map<LatticeIndex, const Block*> blocks_;
    std::deque<Block> stored_;
};

/// Of `value(cell)` for each cell of a box, in the order x, y, z. They lie at the cells' centres in `box`, which is
/// from the unit cube.
[[nodiscard]] Voxels dense_voxels(LatticeIndex size, const std::function<double(size_t)>& value,
                                  const Frame<double>& box, const Location& at);

/// What `DensityGrid::sources` are made from.
struct EmissionField {
    std::vector<Voxels> inputs{};
    /// From the density and the inputs at a point. It must be black where they are all zero. Null for no sources.
    std::function<Rgb<float>(float, std::span<const float>)> source{};
};

/// Gives the medium a grid and its placement. Negative densities count as 0. With a `size`, it ends at the box of
/// `dense_voxels`.
void set_grid(Medium& medium, const Voxels& density, EmissionField emission = {},
              std::optional<LatticeIndex> size = {});

}  // namespace glimt
