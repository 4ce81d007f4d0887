#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

namespace glimt {

/// A dyadic rational: an integer of any length times a power of two. It holds any finite `double`, and its sums and
/// products are exact, with no overflow or underflow.
class Dyadic {
  public:
    Dyadic() = default;

    /// `x` must be finite.
    explicit Dyadic(double x) {
        int exponent = 0;
        const auto whole = static_cast<int64_t>(std::ldexp(std::frexp(x, &exponent), 53));
        const int rest = ((exponent - 53) % digit_bits + digit_bits) % digit_bits;
        const int64_t factor = int64_t{1} << rest;
        *this = {{whole % base * factor, whole / base * factor}, (exponent - 53 - rest) / digit_bits};
    }

    /// -1, 0 or 1.
    [[nodiscard]] int sign() const {
        if (digits_.empty()) return 0;
        return digits_.back() > 0 ? 1 : -1;
    }

    friend Dyadic operator-(Dyadic a) {
        for (int64_t& digit : a.digits_) digit = -digit;
        return a;
    }

    friend Dyadic operator+(const Dyadic& a, const Dyadic& b) {
        const int low = std::min(a.shift_, b.shift_);
        std::vector<int64_t> sum(std::max(a.digits_.size() + (a.shift_ - low), b.digits_.size() + (b.shift_ - low)));
        for (const Dyadic* term : {&a, &b}) {
            for (size_t i = 0; i < term->digits_.size(); ++i) sum[i + (term->shift_ - low)] += term->digits_[i];
        }
        return {std::move(sum), low};
    }

    friend Dyadic operator-(const Dyadic& a, const Dyadic& b) { return a + -b; }

    friend Dyadic operator*(const Dyadic& a, const Dyadic& b) {
        std::vector<int64_t> product(a.digits_.size() + b.digits_.size());
        for (size_t i = 0; i < a.digits_.size(); ++i) {
            for (size_t k = 0; k < b.digits_.size(); ++k) product[i + k] += a.digits_[i] * b.digits_[k];
        }
        return {std::move(product), a.shift_ + b.shift_};
    }

    /// The quotient, to within a few ulps. `b` must not be zero.
    friend double ratio(const Dyadic& a, const Dyadic& b) {
        const auto [top, top_shift] = a.leading_digits();
        const auto [bottom, bottom_shift] = b.leading_digits();
        return std::ldexp(top / bottom, (top_shift - bottom_shift) * digit_bits);
    }

  private:
    /// Few enough that thousands of products of digits add up in 64 bits.
    static constexpr int digit_bits = 24;
    static constexpr int64_t base = int64_t{1} << digit_bits;

    /// Propagates the carries, and drops the zeros at both ends.
    Dyadic(std::vector<int64_t> digits, int shift) : digits_(std::move(digits)) {
        int64_t carry = 0;
        for (int64_t& digit : digits_) {
            digit += carry;
            carry = digit / base;
            digit %= base;
        }
        for (; carry != 0; carry /= base) digits_.push_back(carry % base);
        while (!digits_.empty() && digits_.back() == 0) digits_.pop_back();
        const auto first = std::ranges::find_if(digits_, [](int64_t digit) { return digit != 0; });
        shift_ = digits_.empty() ? 0 : shift + static_cast<int>(first - digits_.begin());
        digits_.erase(digits_.begin(), first);
    }

    /// As many as a `double` holds, and the shift of the last.
    [[nodiscard]] std::pair<double, int> leading_digits() const {
        double value = 0;
        size_t left = digits_.size();
        while (left > 0 && std::abs(value) < 0x1p60) value = value * base + static_cast<double>(digits_[--left]);
        return {value, shift_ + static_cast<int>(left)};
    }

    /// The least significant comes first. Each has its own sign and is smaller than `base`, so the last gives the sign.
    std::vector<int64_t> digits_;
    /// The first digit counts in units of `base` to this power.
    int shift_ = 0;
};

}  // namespace glimt
