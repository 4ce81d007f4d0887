#pragma once

#include <glimt/math/vector.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <deque>
#include <functional>
#include <queue>
#include <span>
#include <vector>

namespace glimt {

/// A triangle, by the indices of its corners.
using IndexTriple = std::array<uint32_t, 3>;

template <class F>
struct Triangle2 {
    Vector2<F> a{}, b{}, c{};
};

inline namespace GLIMT_ISA {

/// Positive if the corners run counter-clockwise.
template <class F>
constexpr F signed_area(const Triangle2<F>& triangle) {
    return F(0.5) * cross(triangle.b - triangle.a, triangle.c - triangle.a);
}

/// For either winding. Edges count as inside; a triangle without area contains nothing.
template <std::floating_point F>
constexpr bool contains(const Triangle2<F>& triangle, Vector2<F> p) {
    const auto& [a, b, c] = triangle;
    const F ab = cross(b - a, p - a), bc = cross(c - b, p - b), ca = cross(a - c, p - c);
    const F winding = signed_area(triangle);
    return winding > 0 ? ab >= 0 && bc >= 0 && ca >= 0 : winding < 0 && ab <= 0 && bc <= 0 && ca <= 0;
}

namespace detail {

/// A polygon seen along the coordinate axis from which it looks largest and runs counter-clockwise.
/// Dropping a coordinate rounds nothing, so repeated points stay repeated.
class FlatPolygon {
  public:
    explicit FlatPolygon(std::span<const Point<double>> points) : points_(points) {
        Vector<double> normal;
        for (size_t i = 2; i < points.size(); ++i)
            normal = normal + cross(points[i - 1] - points[0], points[i] - points[0]);
        int axis = abs(normal.x) > abs(normal.y) ? 0 : 1;
        if (abs(normal.z) >= abs(component(normal, axis))) axis = 2;
        x_axis_ = (axis + 1) % 3;
        y_axis_ = (axis + 2) % 3;
        if (component(normal, axis) < 0) std::swap(x_axis_, y_axis_);
    }

    [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(points_.size()); }
    [[nodiscard]] Vector2<double> operator[](uint32_t i) const {
        return {component(points_[i], x_axis_), component(points_[i], y_axis_)};
    }
    /// Positive where the outline turns left.
    [[nodiscard]] double turn(uint32_t i) const {
        return signed_area(
            Triangle2<double>{(*this)[(i + size() - 1) % size()], (*this)[i], (*this)[(i + 1) % size()]});
    }

  private:
    std::span<const Point<double>> points_;
    int x_axis_ = 0, y_axis_ = 1;
};

/// The corners that are reflex or flat. If any corner lies in an ear, one of these does. They are in a tree of oriented
/// boxes (Gottschalk et al. 1996, "OBBTree"), since many often lie along one slanted line.
class ReflexCorners {
  public:
    explicit ReflexCorners(const FlatPolygon& polygon) : polygon_(polygon) {
        for (uint32_t i = 0; i < polygon.size(); ++i)
            if (polygon.turn(i) <= 0) corners_.push_back(i);
        build(0, corners_);
    }

    /// Whether one that `counts` is in the counter-clockwise triangle. A keyhole's seam repeats corners, so a repeat of
    /// the triangle's own is not.
    [[nodiscard]] bool any_inside(const Triangle2<double>& ear, auto counts) const {
        return search(0, corners_, ear, counts);
    }

  private:
    using Box = std::array<Vector2<double>, 4>;
    static constexpr size_t leaf_size = 16;

    void build(size_t node, std::span<uint32_t> corners) {
        if (corners.size() <= leaf_size) return;
        const auto farthest_from = [&](Vector2<double> p) {
            return polygon_[std::ranges::max(corners, {},
                                             [&](uint32_t i) { return dot(polygon_[i] - p, polygon_[i] - p); })];
        };
        const Vector2<double> start = farthest_from(polygon_[corners[0]]), end = farthest_from(start);
        const Vector2<double> u = end - start, v{-u.y, u.x};
        boxes_.resize(std::max(boxes_.size(), node + 1));
        boxes_[node] = {start, start, start, start};
        if (const double size = dot(u, u); size > 0) {
            // The margin is far above the rounding of `contains`.
            const double margin = 1e-13 * (1 + std::sqrt(dot(start, start) / size));
            const auto range_along = [&](Vector2<double> axis) {
                const auto along = [&](uint32_t i) { return dot(polygon_[i] - start, axis) / size; };
                const auto [low, high] = std::ranges::minmax(corners, {}, along);
                return std::array{axis * (along(low) - margin), axis * (along(high) + margin)};
            };
            const auto us = range_along(u), vs = range_along(v);
            boxes_[node] = {start + us[0] + vs[0], start + us[0] + vs[1], start + us[1] + vs[0], start + us[1] + vs[1]};
        }
        const size_t half = corners.size() / 2;
        std::ranges::nth_element(corners, corners.begin() + static_cast<std::ptrdiff_t>(half), {},
                                 [&](uint32_t i) { return dot(polygon_[i] - start, u); });
        build(2 * node + 1, corners.first(half));
        build(2 * node + 2, corners.subspan(half));
    }

    [[nodiscard]] bool search(size_t node, std::span<const uint32_t> corners, const Triangle2<double>& ear,
                              auto counts) const {
        const auto is_own = [&](Vector2<double> p) { return p == ear.a || p == ear.b || p == ear.c; };
        if (corners.size() <= leaf_size) {
            return std::ranges::any_of(
                corners, [&](uint32_t i) { return counts(i) && contains(ear, polygon_[i]) && !is_own(polygon_[i]); });
        }
        const Box& box = boxes_[node];
        const auto is_beyond = [&](Vector2<double> from, Vector2<double> to) {
            return std::ranges::all_of(box, [&](Vector2<double> p) { return cross(to - from, p - from) < 0; });
        };
        if (box[0] == box[3] && is_own(box[0])) return false;
        if (is_beyond(ear.a, ear.b) || is_beyond(ear.b, ear.c) || is_beyond(ear.c, ear.a)) return false;
        const size_t half = corners.size() / 2;
        return search(2 * node + 1, corners.first(half), ear, counts) ||
               search(2 * node + 2, corners.subspan(half), ear, counts);
    }

    FlatPolygon polygon_;
    std::vector<uint32_t> corners_;
    /// Of the inner nodes, in the order of a binary heap.
    std::vector<Box> boxes_;
};

/// Triangulation by ear clipping: an ear is a convex corner whose triangle holds no other (Meisters 1975, "Polygons
/// Have Ears"). A cut can only make ears of its two neighbours, so only they are tested again.
class EarClipper {
  public:
    explicit EarClipper(const FlatPolygon& polygon) : reflex_(polygon) {
        const uint32_t count = polygon.size();
        for (uint32_t i = 0; i < count; ++i) {
            corners_.push_back({.position = polygon[i], .previous = (i + count - 1) % count, .next = (i + 1) % count});
        }
        for (uint32_t i = 0; i < count; ++i) enqueue(i);
    }

    [[nodiscard]] IndexTriple cut_next() {
        const uint32_t tip = next_tip();
        const uint32_t previous = corners_[tip].previous, next = corners_[tip].next;
        corners_[tip].cut = true;
        corners_[previous].next = next;
        corners_[next].previous = previous;
        enqueue(previous);
        enqueue(next);
        return {previous, tip, next};
    }

  private:
    struct Corner {
        Vector2<double> position{};
        uint32_t previous = 0, next = 0;
        uint32_t times_queued = 0;
        bool cut = false;
    };

    using AreaAndCorner = std::pair<double, uint32_t>;

    [[nodiscard]] Triangle2<double> triangle_at(uint32_t i) const {
        const Corner& tip = corners_[i];
        return {corners_[tip.previous].position, tip.position, corners_[tip.next].position};
    }

    /// Whether the outline repeats a point or doubles back here. Spikes are cut first: their sides could pass for ears.
    [[nodiscard]] bool is_spike(uint32_t i) const {
        const auto [a, b, c] = triangle_at(i);
        return cross(a - b, c - b) == 0 && dot(a - b, c - b) >= 0;
    }

    [[nodiscard]] bool is_ear(uint32_t i) const {
        const Triangle2<double> ear = triangle_at(i);
        if (!(signed_area(ear) > 0)) return false;
        return !reflex_.any_inside(ear, [&](uint32_t corner) { return !corners_[corner].cut; });
    }

    [[nodiscard]] double area_at(uint32_t i) const { return abs(signed_area(triangle_at(i))); }

    void enqueue(uint32_t i) {
        ++corners_[i].times_queued;
        queue_.insert(is_spike(i) ? queue_.begin() : queue_.end(), i);
        by_area_.emplace(area_at(i), i);
    }

    /// The next corner to cut. Only its latest queue entry counts, which spreads the cuts out and avoids slivers.
    [[nodiscard]] uint32_t next_tip() {
        while (!queue_.empty()) {
            const uint32_t i = queue_.front();
            queue_.pop_front();
            const bool due = --corners_[i].times_queued == 0;
            if (!corners_[i].cut && (is_spike(i) || (due && is_ear(i)))) return i;
        }
        return smallest_corner();
    }

    /// The least harmful cut where there is no ear, as when the outline crosses itself.
    [[nodiscard]] uint32_t smallest_corner() {
        for (;; by_area_.pop()) {
            const auto [area, i] = by_area_.top();
            if (!corners_[i].cut && !std::islessgreater(area, area_at(i))) return i;
        }
    }

    std::vector<Corner> corners_;
    ReflexCorners reflex_;
    std::deque<uint32_t> queue_;
    /// With outdated entries too.
    std::priority_queue<AreaAndCorner, std::vector<AreaAndCorner>, std::greater<>> by_area_;
};

}  // namespace detail

/// Splits a roughly planar polygon of n corners into n - 2 triangles with its winding; none if n < 3. A convex one
/// becomes a fan about its first corner. It may be concave, have collinear or repeated corners, and reach holes along
/// seams. One that crosses itself still gives n - 2 triangles, which may overlap. The worst case takes O(n²) time.
inline std::vector<IndexTriple> triangulate(std::span<const Point<double>> polygon) {
    if (polygon.size() < 3) return {};
    const detail::FlatPolygon flat(polygon);
    std::vector<IndexTriple> triangles(flat.size() - 2);
    bool convex = true;
    for (uint32_t i = 0; convex && i < flat.size(); ++i) convex = flat.turn(i) > 0;
    if (convex || flat.size() == 3) {
        for (uint32_t i = 0; i < triangles.size(); ++i) triangles[i] = {0, i + 1, i + 2};
    } else {
        detail::EarClipper clipper(flat);
        for (IndexTriple& triangle : triangles) triangle = clipper.cut_next();
    }
    return triangles;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
