#pragma once

// Comparisons and seeded inputs for the tests of math and geometry.

#include <glimt/math/matrix.h>
#include <glimt/math/pcg32.h>
#include <glimt/math/quaternion.h>

#include <gtest/gtest.h>

#include <vector>

namespace glimt::test {

using Precisions = testing::Types<float, double>;

/// For results of about unit size, a few dozen roundings from their inputs.
template <class F>
inline constexpr double tolerance = 100 * roundoff<F>;

/// The components of a value, so that one comparison serves every type and both precisions.
class Numbers {
  public:
    Numbers(std::initializer_list<double> values) : values_(values) {}
    template <class T>
    Numbers(const T& value) {
        add(value);
    }

    [[nodiscard]] const std::vector<double>& values() const { return values_; }

  private:
    template <class T>
    void add(const T& value) {
        if constexpr (std::is_arithmetic_v<T>) {
            values_.push_back(value);
        } else if constexpr (requires { value.has_value(); }) {
            if (value) add(*value);
        } else if constexpr (requires { value.begin(); }) {
            for (const auto& element : value) add(element);
        } else if constexpr (requires { value.columns; }) {
            add(value.columns);
        } else if constexpr (requires { value.axes; }) {
            add(value.origin);
            add(value.axes);
        } else {
            add(value.x);
            add(value.y);
            if constexpr (requires { value.z; }) add(value.z);
            if constexpr (requires { value.w; }) add(value.w);
        }
    }

    std::vector<double> values_;
};

/// A NaN or an empty optional is never close.
inline testing::AssertionResult is_close(const Numbers& actual, const Numbers& expected, double limit = 0) {
    const std::vector<double>&a = actual.values(), &b = expected.values();
    bool close = !a.empty() && a.size() == b.size();
    for (size_t i = 0; close && i < a.size(); ++i) close = abs(a[i] - b[i]) <= limit;
    if (close) return testing::AssertionSuccess();
    return testing::AssertionFailure() << testing::PrintToString(a) << " is not within " << limit << " of "
                                       << testing::PrintToString(b);
}

/// The value of an optional that must have one; it throws, and so fails the test, if not.
template <class T>
T required(const std::optional<T>& result) {
    if (!result) throw std::bad_optional_access();
    return *result;
}

/// The same inputs on every run. Coordinates lie in -1 to 1.
template <class F>
class Dice {
  public:
    F between(double low, double high) { return static_cast<F>(mix(low, high, next_uniform<double>(random_))); }
    uint32_t below(uint32_t bound) { return next_below(random_, bound); }
    Vector<F> vector() { return {between(-1, 1), between(-1, 1), between(-1, 1)}; }
    Point<F> point() { return as<Point>(vector()); }
    Vector<F> direction() { return direction_of(vector()); }
    Vector<F> sizes() { return {between(0.5, 2), between(0.5, 2), between(0.5, 2)}; }
    Quaternion<F> rotation() {
        return normalize(Quaternion<F>{between(-1, 1), between(-1, 1), between(-1, 1), between(-1, 1)});
    }
    Frame<F> rigid_motion() { return {point(), to_basis(rotation())}; }
    /// Well conditioned and sheared; half of them mirror.
    Frame<F> affine_map() {
        Frame<F> frame = rigid_motion();
        frame.axes = frame.axes * scaling(sizes());
        frame.axes = frame.axes * to_basis(rotation());
        if (below(2) == 0) frame.axes.y = -frame.axes.y;
        return frame;
    }

  private:
    Pcg32 random_ = seeded_pcg32(7);
};

}  // namespace glimt::test

/// Declares a suite whose tests run in `float` and in `double`, as `TypeParam`.
#define GLIMT_TEST_BOTH_PRECISIONS(Suite) \
    template <class F>                    \
    struct Suite : testing::Test {};      \
    TYPED_TEST_SUITE(Suite, Precisions)
