#pragma once

// Turns the splines of every format into the straight segments of `Curves`.

#include <glimt/base/error.h>
#include <glimt/math/rgb.h>
#include <glimt/scene/shape.h>

#include <span>

namespace glimt {

struct ControlPoint {
    Vector<double> position{};
    double radius = 0;
    Rgb<double> color{};
};

enum class SplineBasis : uint8_t {
    Linear,
    /// Cubic, with three more points for each further span.
    Bezier,
    /// These two are cubic with even knots, and have a span between each two points but the first and the last.
    BSpline,
    CatmullRom,
    /// A smooth curve through all the points, however they are spaced (Bessel's tangents).
    Interpolating,
};

/// The control points of a cubic Bézier curve.
using BezierSpan = std::array<ControlPoint, 4>;

[[nodiscard]] ControlPoint mix(const ControlPoint& a, const ControlPoint& b, double t);

/// None if there are too few points.
[[nodiscard]] std::vector<BezierSpan> bezier_spans(std::span<const ControlPoint> points, SplineBasis basis);

[[nodiscard]] ControlPoint point_on(const BezierSpan& span, double t);

/// How many straight pieces keep within a hundredth of the span's length, or a thousandth if it is as thick as that.
[[nodiscard]] int pieces_for(const BezierSpan& span);

/// Adds a strand, whose u rises evenly with its spans. Throws `Error` at `at` for a number that is not finite or too
/// large, and if the shape passes the limit of points.
void add_strand(Curves& curves, std::span<const BezierSpan> spans, bool has_colors, const Location& at);

/// Adds the strands of other curves, which have no colours.
void append_curves(Curves& curves, const Curves& more, const Location& at);

}  // namespace glimt
