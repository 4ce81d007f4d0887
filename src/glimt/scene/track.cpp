#include <glimt/scene/track.h>

#include <algorithm>

namespace glimt {
namespace {

/// A time, as two keys and the fraction `share` of the way between them.
struct BetweenKeys {
    size_t before, after;
    double share;
};

BetweenKeys locate(const Track& track, double time) {
    const auto after = static_cast<size_t>(std::ranges::upper_bound(track.times, time) - track.times.begin());
    if (after == 0) return {0, 0, 0};
    if (after == track.times.size() || track.interpolation == Track::Interpolation::Step)
        return {after - 1, after - 1, 0};
    return {after - 1, after, (time - track.times[after - 1]) / (track.times[after] - track.times[after - 1])};
}

Quaternion<double> unit_quaternion(const double* v) { return normalize(Quaternion<double>{v[0], v[1], v[2], v[3]}); }

}  // namespace

std::vector<double> values_at(const Track& track, double time) {
    const bool is_cubic = track.interpolation == Track::Interpolation::Cubic;
    const size_t stride = track.values.size() / track.times.size(), width = is_cubic ? stride / 3 : stride;
    const auto [before, after, s] = locate(track, time);
    const double *a = &track.values[before * stride], *b = &track.values[after * stride];
    const double span = track.times[after] - track.times[before];
    std::vector<double> values(width);
    for (size_t i = 0; i < width; ++i) {
        if (is_cubic) {  // A cubic Hermite spline.
            const double from = a[width + i], to = b[width + i], slope_out = a[2 * width + i], slope_in = b[i];
            values[i] =
                from + (to - from) * s * s * (3 - 2 * s) + span * s * (1 - s) * (slope_out * (1 - s) - slope_in * s);
        } else {
            values[i] = a[i] + (b[i] - a[i]) * s;
        }
    }
    return values;
}

Quaternion<double> rotation_at(const Track& track, double time) {
    if (track.interpolation == Track::Interpolation::Cubic) return unit_quaternion(values_at(track, time).data());
    const auto [before, after, share] = locate(track, time);
    const double *from = &track.values[4 * before], *to = &track.values[4 * after];
    const bool stands_still = share == 0 || std::equal(from, from + 4, to);  // A slerp would round it.
    return stands_still ? unit_quaternion(from) : slerp(unit_quaternion(from), unit_quaternion(to), share);
}

Rgb<float> color_at(const ColorTrack& track, std::optional<double> time, double most) {
    const auto [r, g, b] = track.rest_color;
    const std::vector<double> color =
        time && !track.color.empty() ? values_at(track.color, *time) : std::vector<double>{r, g, b};
    const double factor = time && !track.factor.empty() ? values_at(track.factor, *time)[0] : track.rest_factor;
    const auto channel = [&](size_t i) { return static_cast<float>(clamp(color[i] * factor * track.gain, 0.0, most)); };
    return {channel(0), channel(1), channel(2)};
}

}  // namespace glimt
