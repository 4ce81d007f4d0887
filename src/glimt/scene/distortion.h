#pragma once

#include <glimt/math/elementary.h>
#include <glimt/math/vector.h>

#include <array>
#include <cstdint>
#include <vector>

namespace glimt {

enum class LensModel : uint8_t { Ideal, Distorted, Fisheye };

/// OpenCV's lens models, as one map from an ideal point to a distorted one. The ideal point of a direction is
/// (x / z, y / z); for a fisheye, it lies on the same side of the axis, as far out as its angle from the axis.
template <class T>
struct Distortion {
    LensModel model = LensModel::Ideal;
    /// The radial factor is the ratio of these polynomials in the squared radius, lowest power first.
    std::array<T, 5> numerator{1};
    std::array<T, 4> denominator{1};
    /// OpenCV's (p2, p1).
    Vector2<T> tangential{};
    /// The ideal radius within which the map is one to one. Further out, a fitted polynomial folds back.
    T reach = infinity<T>;
};

/// A distorted point, and the map's Jacobian there, which is symmetric.
template <class F>
struct Distorted {
    Vector2<F> point;
    F xx, xy, yy;
};

/// The value for `reach` that the other members give.
[[nodiscard]] double find_reach(const Distortion<double>& lens);

/// In OpenCV's order.
[[nodiscard]] std::vector<double> coefficients_of(const Distortion<double>& lens);

[[nodiscard]] Distortion<float> in_float(const Distortion<double>& lens);

inline namespace GLIMT_ISA {

template <Real F>
Distorted<F> distort(const Distortion<Scalar<F>>& lens, Vector2<F> ideal) {
    const F squared = dot(ideal, ideal);
    const auto value_and_slope = [&](const auto& terms) {
        F value = terms.back(), slope = F(0);
        for (size_t k = terms.size() - 1; k-- > 0;) {
            slope = slope * squared + value;
            value = value * squared + terms[k];
        }
        return std::array{value, slope};
    };
    const auto [above, above_slope] = value_and_slope(lens.numerator);
    const auto [below, below_slope] = value_and_slope(lens.denominator);
    const F radial = above / below, growth = F(2) * (above_slope - radial * below_slope) / below;
    const Vector2<F> p{lens.tangential.x, lens.tangential.y};
    const F factor = radial + F(2) * dot(p, ideal);
    const auto [x, y] = ideal;
    return {.point = ideal * factor + p * squared,
            .xx = factor + x * (growth * x + F(4) * p.x),
            .xy = growth * x * y + F(2) * (p.x * y + p.y * x),
            .yy = factor + y * (growth * y + F(4) * p.y)};
}

/// The ideal point within reach that lands on `target`, or near it if none does. Newton's method from the axis, with
/// each step halved until it helps, since a full one can jump the fold. A lane that has converged stays as it is.
template <Real F>
[[gnu::noinline]] Vector2<F> undistort(const Distortion<Scalar<F>>& lens, Vector2<F> target) {
    constexpr int most_tries = 64;
    Vector2<F> best{}, step = target;
    F least_error = dot(target, target);
    for (int tries = 0; tries < most_tries; ++tries) {
        const Mask<F> is_moving = dot(step, step) > dot(best, best) * square(8 * roundoff<F>);
        if (!any(is_moving)) break;
        const Vector2<F> trial = best + step;
        const auto [point, xx, xy, yy] = distort(lens, trial);
        const Vector2<F> error = target - point;
        const Vector2<F> newton =
            Vector2<F>{yy * error.x - xy * error.y, xx * error.y - xy * error.x} * (F(1) / (xx * yy - xy * xy));
        const Mask<F> helps = is_moving && dot(trial, trial) < square(lens.reach) && dot(error, error) < least_error;
        best = select(helps, trial, best);
        least_error = select(helps, dot(error, error), least_error);
        step = select(helps, newton, step * F(0.5));
    }
    return best;
}

/// The unit vector that a fisheye's ideal point stands for.
template <Real F>
Vector<F> fisheye_direction(Vector2<F> ideal) {
    const F angle = sqrt(dot(ideal, ideal));
    const SinCos<F> turn = sin_cos(angle);
    const Vector2<F> across = ideal * select(angle > F(0), turn.sin / angle, F(1));
    return {across.x, across.y, turn.cos};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
