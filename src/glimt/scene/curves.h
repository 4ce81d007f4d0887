#pragma once

// The geometry of `Curves`, in their own coordinates.

#include <glimt/geometry/box.h>
#include <glimt/geometry/sphere.h>
#include <glimt/scene/shape.h>

#include <span>

namespace glimt {

/// It points into a shape, and stays valid when the scene's list of shapes grows.
struct CurvesView {
    std::span<const CurvePoint<float>> points;
    std::span<const float> us;
};

/// A swept sphere.
template <class T>
struct CurveSegment {
    Point<T> start;
    Vector<T> axis;
    /// At the start, and what the end has more.
    T radius, growth;
};

[[nodiscard]] inline CurvesView view_of(const Curves& curves) { return {curves.points, curves.us}; }

[[nodiscard]] Box<double> bounds_of(const Curves& curves, const Frame<double>& placement);

/// The point of a segment's surface that is nearest to `p`. Empty if that lies within the segment before or after it.
[[nodiscard]] std::optional<Point<double>> closest_point(CurvesView curves, size_t segment, Point<double> p);

inline namespace GLIMT_ISA {

/// Any index may be given.
inline bool starts_segment(CurvesView curves, size_t point) {
    return point < curves.us.size() && point + 1 < curves.us.size() && curves.us[point + 1] != 0;
}

template <class T>
CurveSegment<T> segment_of(CurvesView curves, size_t index) {
    const CurvePoint<float>&a = curves.points[index], &b = curves.points[index + 1];
    return {cast<T>(a.position), cast<T>(b.position) - cast<T>(a.position), a.radius, T{b.radius} - a.radius};
}

/// From 0 to 1: the sphere that a point is deepest in, by its power. A point of the surface lies on that one.
template <class T>
T sweep_at(const CurveSegment<T>& segment, Vector<T> from_start) {
    const T span = length_squared(segment.axis) - square(segment.growth);
    if (!(span > 0)) return segment.growth > 0 ? 1 : 0;
    return clamp((dot(from_start, segment.axis) + segment.radius * segment.growth) / span, T{0}, T{1});
}

/// Whether a point of a segment's surface is no part of the strand's. A sphere between two belongs to the first.
inline bool is_covered(CurvesView curves, size_t index, Point<double> p) {
    const auto is_within = [&](size_t other) {
        const CurveSegment<double> segment = segment_of<double>(curves, other);
        const double s = sweep_at(segment, p - segment.start);
        return length_squared(p - segment.start - segment.axis * s) <
               (1 - 1e-9) * square(segment.radius + segment.growth * s);
    };
    if (starts_segment(curves, index + 1) && is_within(index + 1)) return true;
    if (!starts_segment(curves, index - 1)) return false;
    const CurveSegment<double> own = segment_of<double>(curves, index);
    return sweep_at(own, p - own.start) == 0 || is_within(index - 1);
}

/// Where a ray's line enters and leaves a segment; infinite if it does not.
inline Passage<double> crossings(const CurveSegment<double>& segment, const Ray<double>& ray) {
    const auto& [start, axis, radius, growth] = segment;
    const Vector<double> d = ray.direction;
    const double speed = length_squared(d), shift = dot(start - ray.origin, d) / speed;
    const Vector<double> near = (ray.origin - start) + d * shift;  // Squares of a far origin would cancel.
    Passage<double> passage{infinity<double>, -infinity<double>};
    const auto include = [&](double t) { passage = {min(passage.entry, shift + t), max(passage.exit, shift + t)}; };

    // On the cone, the power of the point to the sphere of `sweep_at` is zero.
    const double span = length_squared(axis) - square(growth);
    const double along = dot(near, axis) + radius * growth, rate = dot(d, axis);
    const double a = span * speed - square(rate), b = -along * rate;
    const double c = span * (length_squared(near) - square(radius)) - square(along);
    if (const double discriminant = square(b) - a * c; span > 0 && discriminant >= 0) {
        const double q = -(b + copysign(sqrt(discriminant), b));
        for (const double t : {q / a, c / q}) {
            if (along + t * rate > 0 && along + t * rate < span) include(t);
        }
        if (passage.entry < passage.exit) return passage;
    }
    for (const double s : {0.0, 1.0}) {
        const double middle = s * rate / speed;
        const double room = square(radius + s * growth) - length_squared(near + d * middle - axis * s);
        if (room <= 0) continue;
        include(middle - sqrt(room / speed));
        include(middle + sqrt(room / speed));
    }
    return passage.entry < passage.exit ? passage : Passage<double>{infinity<double>, infinity<double>};
}

/// The first t beyond `after` at which a ray hits a segment's part of its strand's surface.
inline std::optional<double> intersect(const Ray<double>& ray, CurvesView curves, size_t segment, double after) {
    const auto [entry, exit] = crossings(segment_of<double>(curves, segment), ray);
    for (const double t : {entry, exit}) {
        if (t > after && t < infinity<double> && !is_covered(curves, segment, at(ray, t))) return t;
    }
    return std::nullopt;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
