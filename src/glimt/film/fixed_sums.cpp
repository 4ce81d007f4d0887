#include <glimt/film/fixed_sums.h>

#include <cstdlib>
#include <map>
#include <mutex>

namespace glimt {

/// Those that do not fit in 16 bits are marked there, and kept in a map.
struct FixedSums::HighWords {
    static constexpr int16_t in_map = INT16_MIN;

    /// From `calloc`, whose pages take no memory until they are written.
    std::unique_ptr<int16_t[], void (*)(void*)> small{nullptr, std::free};  // NOLINT(*-avoid-c-arrays)
    std::map<size_t, int64_t> large;
    std::mutex mutex;
};

FixedSums::FixedSums(size_t count) : low_(count), high_(std::make_unique<HighWords>()) {
    high_->small.reset(static_cast<int16_t*>(std::calloc(count + 1, sizeof(int16_t))));
    if (!high_->small) throw std::bad_alloc();
}

FixedSums::FixedSums(FixedSums&&) noexcept = default;
FixedSums& FixedSums::operator=(FixedSums&&) noexcept = default;
FixedSums::~FixedSums() = default;

FixedSums::Sum FixedSums::operator[](size_t i) const {
    if (high_->small[i] != HighWords::in_map) return (Sum{high_->small[i]} << 64) + low_[i];
    const std::scoped_lock lock(high_->mutex);
    return (Sum{high_->large[i]} << 64) + low_[i];
}

void FixedSums::set(size_t i, Sum sum) {
    low_[i] = static_cast<int64_t>(sum);
    const auto high = static_cast<int64_t>((sum - low_[i]) >> 64);
    if (high <= HighWords::in_map || high > INT16_MAX) {
        high_->small[i] = HighWords::in_map;
        const std::scoped_lock lock(high_->mutex);
        high_->large[i] = high;
    } else if (high != high_->small[i]) {
        high_->small[i] = static_cast<int16_t>(high);
    }
}

FixedSums::Sum FixedSums::take(size_t i) {
    const Sum sum = (*this)[i];
    set(i, 0);
    return sum;
}

}  // namespace glimt
