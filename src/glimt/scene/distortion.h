#pragma once

#include <glimt/math/elementary.h>
#include <glimt/math/vector.h>

#include <array>
#include <cstdint>
#include <vector>

namespace glimt {

enum class LensModel : uint8_t { Ideal, Distorted, Fisheye };

/// OpenCV's lens models, as a map from an ideal image point to a distorted one. The ideal point of a direction is (x /
/// z, y / z); for a fisheye it has the same azimuth, and its radius is the angle from the axis.
template <class T>
struct Distortion {
    LensModel model = LensModel::Ideal;
    /// The radial factor is the ratio of these polynomials in the squared radius, lowest power first.
    std::array<T, 5> numerator{1};
    std::array<T, 4> denominator{1};
    /// OpenCV's (p2, p1).
    Vector2<T> tangential{};
    /// The thin prism terms for the second and fourth power of the radius: (s1, s3) and (s2, s4).
    std::array<Vector2<T>, 2> prism{};
    /// The sensor's tilt about x and y, in radians.
    Vector2<T> tilt{};
    /// The ideal radius within which the map is one to one. Further out, a fitted polynomial folds back.
    T reach = infinity<T>;
};

/// A distorted point before the tilt, and the rows of the map's Jacobian there.
template <class F>
struct Distorted {
    Vector2<F> point;
    F xx, xy, yx, yy;
};

/// Computes `Distortion::reach` from the other members.
[[nodiscard]] double find_reach(const Distortion<double>& lens);

/// The distortion coefficients in OpenCV's order.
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
    const F mixed = growth * x * y + F(2) * (p.x * y + p.y * x);

    const Vector2<F> second{lens.prism[0].x, lens.prism[0].y}, fourth{lens.prism[1].x, lens.prism[1].y};
    const Vector2<F> prism_growth = second * F(2) + fourth * (F(4) * squared);
    return {.point = ideal * factor + (p + second + fourth * squared) * squared,
            .xx = factor + x * (growth * x + F(4) * p.x + prism_growth.x),
            .xy = mixed + prism_growth.x * y,
            .yx = mixed + prism_growth.y * x,
            .yy = factor + y * (growth * y + F(4) * p.y + prism_growth.y)};
}

/// Maps a distorted point onto a tilted sensor, in homogeneous coordinates: OpenCV's product of two rotations and a
/// projection along the axis (Louhichi et al. 2007), multiplied out.
template <Real F>
Vector<F> tilted(const Distortion<Scalar<F>>& lens, Vector2<F> p) {
    if (lens.tilt.x == 0 && lens.tilt.y == 0) return {p.x, p.y, F(1)};
    const SinCos<F> a = sin_cos(F(lens.tilt.x)), b = sin_cos(F(lens.tilt.y));
    return {a.cos * p.x, b.cos * p.y - a.sin * b.sin * p.x, b.sin * p.x + b.cos * (a.cos - a.sin * p.y)};
}

/// The inverse of `tilted`.
template <Real F>
Vector2<F> untilted(const Distortion<Scalar<F>>& lens, Vector2<F> p) {
    if (lens.tilt.x == 0 && lens.tilt.y == 0) return p;
    const SinCos<F> a = sin_cos(F(lens.tilt.x)), b = sin_cos(F(lens.tilt.y));
    const F x = p.x / a.cos, y = (p.y + a.sin * b.sin * x) / b.cos;
    return Vector2<F>{x, y} * (a.cos * b.cos / (F(1) - b.sin * x + b.cos * a.sin * y));
}

/// Where an ideal point within reach lands on the sensor.
template <Real F>
Vector2<F> to_sensor(const Distortion<Scalar<F>>& lens, Vector2<F> ideal) {
    const Vector<F> p = tilted(lens, distort(lens, ideal).point);
    return {p.x / p.z, p.y / p.z};
}

/// The inverse of `to_sensor`, or a nearby point if there is none. Damped Newton's method from the axis: a step is
/// halved until it lowers the error, since a full one can jump over the fold. Converged lanes stay as they are.
template <Real F>
[[gnu::noinline]] Vector2<F> undistort(const Distortion<Scalar<F>>& lens, Vector2<F> on_sensor) {
    constexpr int most_tries = 64;
    const Vector2<F> target = untilted(lens, on_sensor);
    Vector2<F> best{}, step = target;
    F least_error = dot(target, target);
    for (int tries = 0; tries < most_tries; ++tries) {
        const Mask<F> is_moving = dot(step, step) > dot(best, best) * square(8 * roundoff<F>);
        if (!any(is_moving)) break;
        const Vector2<F> trial = best + step;
        const auto [point, xx, xy, yx, yy] = distort(lens, trial);
        const Vector2<F> error = target - point;
        const Vector2<F> newton =
            Vector2<F>{yy * error.x - xy * error.y, xx * error.y - yx * error.x} * (F(1) / (xx * yy - xy * yx));
        const Mask<F> helps = is_moving && dot(trial, trial) < square(lens.reach) && dot(error, error) < least_error;
        best = select(helps, trial, best);
        least_error = select(helps, dot(error, error), least_error);
        step = select(helps, newton, step * F(0.5));
    }
    return best;
}

/// The unit direction of a fisheye's ideal point.
template <Real F>
Vector<F> fisheye_direction(Vector2<F> ideal) {
    const F angle = sqrt(dot(ideal, ideal));
    const SinCos<F> turn = sin_cos(angle);
    const Vector2<F> across = ideal * select(angle > F(0), turn.sin / angle, F(1));
    return {across.x, across.y, turn.cos};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
