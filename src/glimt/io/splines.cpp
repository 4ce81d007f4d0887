#include <glimt/io/scene_builder.h>
#include <glimt/io/splines.h>

namespace glimt {
namespace {

constexpr CountLimit curve_point_limit{"points in one shape's curves", 1 << 27};

BezierSpan straight_span(const ControlPoint& a, const ControlPoint& b) {
    return {a, mix(a, b, 1.0 / 3), mix(a, b, 2.0 / 3), b};
}

BezierSpan interpolating_span(std::span<const ControlPoint> points, size_t i) {
    const auto chord = [&](size_t k) { return points[k + 1].position - points[k].position; };
    const auto tangent = [&](size_t k) {
        const double before = length(chord(k - 1)), after = length(chord(k));
        return mix(direction_of(chord(k - 1)), direction_of(chord(k)), before > 0 ? before / (before + after) : 1.0);
    };
    BezierSpan span = straight_span(points[i], points[i + 1]);
    const bool is_first = i == 0, is_last = i + 2 == points.size();
    if (!is_first) span[1].position = span[0].position + tangent(i) * (length(chord(i)) / 3);
    if (!is_last) span[2].position = span[3].position - tangent(i + 1) * (length(chord(i)) / 3);
    // An end has no curvature.
    if (is_first && !is_last) span[1].position = mix(span[0].position, span[2].position, 0.5);
    if (is_last && !is_first) span[2].position = mix(span[1].position, span[3].position, 0.5);
    return span;
}

/// The span between the middle two of four points.
BezierSpan uniform_span(std::span<const ControlPoint> p, SplineBasis basis) {
    BezierSpan span = straight_span(p[1], p[2]);
    if (basis == SplineBasis::BSpline) {
        span[0] = mix(mix(p[1], p[0], 1.0 / 3), span[1], 0.5);
        span[3] = mix(mix(p[2], p[3], 1.0 / 3), span[2], 0.5);
    } else {
        span[1].position = p[1].position + (p[2].position - p[0].position) / 6.0;
        span[2].position = p[2].position - (p[3].position - p[1].position) / 6.0;
    }
    return span;
}

}  // namespace

ControlPoint mix(const ControlPoint& a, const ControlPoint& b, double t) {
    return {mix(a.position, b.position, t), mix(a.radius, b.radius, t), mix(a.color, b.color, t)};
}

std::vector<BezierSpan> bezier_spans(std::span<const ControlPoint> points, SplineBasis basis) {
    using enum SplineBasis;
    const size_t needed = basis == Linear || basis == Interpolating ? 2 : 4;
    std::vector<BezierSpan> spans;
    for (size_t i = 0; i + needed <= points.size(); i += basis == Bezier ? 3 : 1) {
        if (basis == Linear) spans.push_back(straight_span(points[i], points[i + 1]));
        if (basis == Interpolating) spans.push_back(interpolating_span(points, i));
        if (basis == Bezier) spans.push_back({points[i], points[i + 1], points[i + 2], points[i + 3]});
        if (basis == BSpline || basis == CatmullRom) spans.push_back(uniform_span(points.subspan(i), basis));
    }
    return spans;
}

ControlPoint point_on(const BezierSpan& span, double t) {
    const ControlPoint middle = mix(span[1], span[2], t);
    return mix(mix(mix(span[0], span[1], t), middle, t), mix(middle, mix(span[2], span[3], t), t), t);
}

int pieces_for(const BezierSpan& span) {
    const auto leg = [&](size_t i) { return span[i + 1].position - span[i].position; };
    const double reach = length(leg(0)) + length(leg(1)) + length(leg(2));
    const Vector<double> chord = direction_of(span[3].position - span[0].position);
    double bend = 0;
    for (const Vector<double> turn : {leg(1) - leg(0), leg(2) - leg(1)})
        bend = max(bend, length(turn - chord * dot(turn, chord)));
    const double tolerance = reach * (max(span[0].radius, span[3].radius) > 0.01 * reach ? 0.001 : 0.01);
    return static_cast<int>(clamp(std::ceil(sqrt(0.75 * bend / tolerance)), 1.0, 64.0));
}

void add_strand(Curves& curves, std::span<const BezierSpan> spans, bool has_colors, const Location& at) {
    const auto add = [&](const ControlPoint& point, double u) {
        if (!is_finite(point.position) || !(max_component(abs(point.position)) + abs(point.radius) <= magnitude_limit))
            throw Error(at, "a curve has a point or a width that is not finite, or is above the limit of 1e18");
        curves.points.push_back({as<Point>(cast<float>(point.position)), static_cast<float>(max(point.radius, 0.0))});
        curves.us.push_back(static_cast<float>(u));
        const auto [r, g, b] = cast<float>(at_least_black(point.color));
        if (has_colors) curves.colors.push_back({r, g, b, 1});
    };
    for (size_t i = 0; i < spans.size(); ++i) {
        if (i == 0) add(spans[i][0], 0);
        const int pieces = pieces_for(spans[i]);
        for (int piece = 1; piece <= pieces; ++piece) {
            const double t = 1.0 * piece / pieces;
            add(piece < pieces ? point_on(spans[i], t) : spans[i][3],
                (static_cast<double>(i) + t) / static_cast<double>(spans.size()));
        }
        curve_point_limit.check(curves.points.size(), at);
    }
}

void append_curves(Curves& curves, const Curves& more, const Location& at) {
    curve_point_limit.check(curves.points.size() + more.points.size(), at);
    curves.points.insert(curves.points.end(), more.points.begin(), more.points.end());
    curves.us.insert(curves.us.end(), more.us.begin(), more.us.end());
}

}  // namespace glimt
