#include <glimt/scene/distortion.h>

#include <algorithm>

namespace glimt {
namespace {

/// Whether the Jacobian is positive definite round a circle within the tilt's horizon, which keeps the map one to one.
bool spreads_out(const Distortion<double>& lens, double radius) {
    constexpr int directions = 16;
    for (int i = 0; i < directions; ++i) {
        const SinCos<double> side = sin_cos_turns(static_cast<double>(i) / directions);
        const auto [point, xx, xy, yx, yy] = distort(lens, Vector2<double>{side.cos, side.sin} * radius);
        if (!(xx > 0 && xx * yy > square((xy + yx) / 2) && tilted(lens, point).z > 0)) return false;
    }
    return true;
}

}  // namespace

double find_reach(const Distortion<double>& lens) {
    constexpr int rings = 2048;
    double reach = 0;
    for (int ring = 1; ring < rings; ++ring) {
        const double share = static_cast<double>(ring) / rings;
        const SinCos<double> angle = sin_cos_turns(share / 4);
        const double radius = lens.model == LensModel::Fisheye ? share * pi<double> : angle.sin / angle.cos;
        if (!spreads_out(lens, radius)) break;
        reach = radius;
    }
    return reach;
}

std::vector<double> coefficients_of(const Distortion<double>& lens) {
    const auto& over = lens.numerator;
    const auto& under = lens.denominator;
    if (lens.model == LensModel::Fisheye) return {over[1], over[2], over[3], over[4]};
    const auto& [second, fourth] = lens.prism;
    std::vector<double> k{over[1],  over[2],  lens.tangential.y, lens.tangential.x, over[3],  under[1],    under[2],
                          under[3], second.x, fourth.x,          second.y,          fourth.y, lens.tilt.x, lens.tilt.y};
    if (lens.tilt == Vector2<double>{}) k.resize(second == Vector2<double>{} && fourth == Vector2<double>{} ? 8 : 12);
    return k;
}

Distortion<float> in_float(const Distortion<double>& lens) {
    const auto round = [](double x) { return static_cast<float>(x); };
    const auto round_both = [&](Vector2<double> v) { return Vector2<float>{round(v.x), round(v.y)}; };
    Distortion<float> result{.model = lens.model,
                             .tangential = round_both(lens.tangential),
                             .prism = {round_both(lens.prism[0]), round_both(lens.prism[1])},
                             .tilt = round_both(lens.tilt),
                             .reach = round(lens.reach)};
    std::ranges::transform(lens.numerator, result.numerator.begin(), round);
    std::ranges::transform(lens.denominator, result.denominator.begin(), round);
    return result;
}

}  // namespace glimt
