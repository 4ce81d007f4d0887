#include <glimt/math/frame.h>
#include <glimt/scene/curves.h>

namespace glimt {

Box<double> bounds_of(const Curves& curves, const Frame<double>& placement) {
    const Basis<double> rows = transpose(placement.axes);
    const Vector<double> reach{length(rows.x), length(rows.y), length(rows.z)};
    Box<double> bounds;
    for (const auto& [position, radius] : curves.points) {
        const Point<double> center = to_world(placement, cast<double>(position));
        bounds = merge(bounds, Box<double>{center - reach * double{radius}, center + reach * double{radius}});
    }
    return bounds;
}

std::optional<Point<double>> closest_point(CurvesView curves, size_t segment, Point<double> p) {
    const auto [start, axis, radius, growth] = segment_of<double>(curves, segment);
    const Vector<double> along = direction_of(axis, {0, 0, 1});
    const double height = dot(p - start, along), span = length_squared(axis) - square(growth);
    double s = growth > 0 ? 1 : 0;
    if (span > 0) {
        // The cone's normal leans towards its narrow end.
        const double lean = length(p - start - along * height) * growth / sqrt(span);
        s = clamp((height + lean) / length(axis), 0.0, 1.0);
    }
    const Point<double> center = start + axis * s;
    const Point<double> nearest = center + direction_of(p - center, basis_around(along).x) * (radius + growth * s);
    return is_covered(curves, segment, nearest) ? std::nullopt : std::optional(nearest);
}

}  // namespace glimt
