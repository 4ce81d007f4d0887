#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace glimt {

/// An array of 128-bit integers, all zero at first. Integers add to the same bits in any order, so a picture cannot
/// depend on how the work is split. Most sums fit in their low word, and only the others take more memory.
/// Threads may write different entries at once.
class FixedSums {
  public:
    using Sum = __int128_t;

    explicit FixedSums(size_t count = 0);
    FixedSums(FixedSums&&) noexcept;
    FixedSums& operator=(FixedSums&&) noexcept;
    ~FixedSums();

    [[nodiscard]] Sum operator[](size_t i) const;
    void set(size_t i, Sum sum);
    /// Leaves it zero.
    Sum take(size_t i);

    [[gnu::always_inline]] void add(size_t i, int64_t amount) {
        if (int64_t sum = 0; !__builtin_add_overflow(low_[i], amount, &sum)) [[likely]] {
            low_[i] = sum;
        } else {
            set(i, (*this)[i] + amount);
        }
    }

  private:
    struct HighWords;

    /// A sum is its low word plus 2^64 times its high word. Both have signs.
    std::vector<int64_t> low_;
    std::unique_ptr<HighWords> high_;
};

/// Converting 128 bits is a slow library call, which most sums do not need.
[[nodiscard]] inline double to_double(FixedSums::Sum sum) {
    const auto low = static_cast<int64_t>(sum);
    return sum == low ? static_cast<double>(low) : static_cast<double>(sum);
}

}  // namespace glimt
