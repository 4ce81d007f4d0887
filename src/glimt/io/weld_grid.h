#pragma once

#include <glimt/geometry/box.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace glimt {

/// Welds positions: gives one index to all that fall in a cell of a hash grid. Cells are a millionth of the bounds,
/// since exporters round the two sides of a seam differently.
class WeldGrid {
  public:
    WeldGrid(const Box<double>& bounds, size_t most) : slots_(std::bit_ceil(2 * most), empty) {
        int exponent = 0;
        (void)std::frexp(max_component(diagonal(bounds)), &exponent);
        constexpr int least_exponent = -256;  // Below any float, and no coordinate overflows in such cells.
        per_unit_ = std::ldexp(1.0, bits - 1 - max(exponent, least_exponent));
        origin_ = bounds.min;
    }

    [[nodiscard]] uint32_t count() const { return static_cast<uint32_t>(cells_.size()); }

    [[nodiscard]] uint32_t number_of(Point<double> p) {
        // Cells are centred on multiples of a power of two, where the round numbers of CAD models lie.
        const auto step = [&](double x, double low) {
            return static_cast<uint64_t>(floor(x * per_unit_ + 0.5) - floor(low * per_unit_));
        };
        const uint64_t cell = step(p.x, origin_.x) << (2 * bits) | step(p.y, origin_.y) << bits | step(p.z, origin_.z);
        size_t slot = (cell ^ cell >> 31U) * 0x9e3779b97f4a7c15U >> (64 - std::countr_zero(slots_.size()));
        while (slots_[slot] != empty && cells_[slots_[slot]] != cell) slot = (slot + 1) & (slots_.size() - 1);
        if (slots_[slot] == empty) {
            slots_[slot] = count();
            cells_.push_back(cell);
        }
        return slots_[slot];
    }

  private:
    static constexpr int bits = 21;
    static constexpr uint32_t empty = std::numeric_limits<uint32_t>::max();

    Point<double> origin_;
    double per_unit_ = 1;
    std::vector<uint32_t> slots_;
    std::vector<uint64_t> cells_;
};

}  // namespace glimt
