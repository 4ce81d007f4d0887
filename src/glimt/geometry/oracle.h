#pragma once

// A test oracle for ray-mesh intersection in `float`. Rounding excuses an answer that would be right if the vertices
// and the ray were a few ulps elsewhere. So it excuses a miss at a silhouette, but none through a shared edge.

#include <glimt/geometry/distance.h>
#include <glimt/geometry/exact.h>

#include <optional>

namespace glimt {

/// From the best to the worst. A leak passes a surface that no rounding can move out of its way. A false hit is where
/// no rounding can put one.
enum class Grade : uint8_t { Right, Excused, Leak, FalseHit };

struct Verdict {
    Grade grade{};
    /// For a leak, triangles that alone block the ray.
    std::vector<Triangle<double>> triangles{};
};

/// Holds one ray, and those of a scene's surfaces that are near it.
class RayOracle {
  public:
    explicit RayOracle(const Ray<double>& ray, double t_max = infinity<double>)
        : ray_(ray), t_max_(t_max), scale_(length(ray.direction)), axes_(basis_around(direction_of(ray.direction))) {}

    [[nodiscard]] const Ray<double>& ray() const { return ray_; }
    [[nodiscard]] double t_max() const { return t_max_; }

    /// The exact t of the nearest hit.
    [[nodiscard]] std::optional<double> nearest() const { return nearest_; }

    /// A quick test of whether `add` could keep it.
    [[nodiscard]] bool is_near(const Triangle<double>& triangle, double more_error = 0) const {
        const auto [a, b, c] = in_ray_space(triangle);
        const Point<double> low = min(a, min(b, c)), high = max(a, max(b, c));
        return max(max(low.x, low.y), -min(high.x, high.y)) <= error_of(triangle) + more_error;
    }

    /// Says whether it has the nearest hit so far. Under a transform, vertices have `more_error`, and only the
    /// triangles of one `instance` share edges.
    bool add(const Triangle<double>& triangle, double more_error = 0, uint32_t instance = 0) {
        if (!is_near(triangle, more_error)) return false;
        const double error = error_of(triangle) + more_error;
        const auto [a, b, c] = in_ray_space(triangle);
        const std::array seen{flat(a), flat(b), flat(c)};
        const TriangleHit<double> hit = intersect_exact(ray_, triangle, -infinity<double>);
        if (!hit.found && distance(Triangle<double>{seen[0], seen[1], seen[2]}, Point<double>{}) > error) return false;

        // The depth is less certain where the ray grazes the plane, and where rounding tilts a sliver's normal. In
        // the plane, any depth that is about as near as the triangle will do.
        const Vector<double> normal = cross(b - a, c - a);
        const double size = max(length(b - a), max(length(c - b), length(a - c)));
        const double depth = dot(as<Vector>(a), normal) / normal.z;
        const double spread = 4 * (error * length(normal) + relative_error * size * size * size) / abs(normal.z);
        const bool is_hit = hit.found && hit.t > 0 && hit.t <= t_max_;
        surfaces_.push_back({std::fmax(depth - spread, min(a.z, min(b.z, c.z)) - 2 * size - 4 * error),
                             std::fmin(depth + spread, max(a.z, max(b.z, c.z)) + 2 * size + 4 * error), error, is_hit,
                             triangle, seen, instance});
        return is_hit && take(hit.t, 4 * error);
    }

    /// For the nearest hit on any other kind of shape.
    void add_hit(double t, double t_error) {
        surfaces_.push_back({(t - t_error) * scale_, (t + t_error) * scale_, 0, true});
        take(t, 4 * relative_error * (t * scale_ + max_component(abs(ray_.origin))));
    }

    /// Grades the answer to a closest-hit query: a t, or none for a miss.
    [[nodiscard]] Verdict grade(std::optional<double> t) const {
        const bool is_near_nearest = t && nearest_ && abs(*t - *nearest_) * scale_ <= nearest_error_;
        if (t ? is_near_nearest && *t > 0 && *t <= t_max_ : !nearest_) return {Grade::Right};
        const double depth = t.value_or(t_max_) * scale_;
        for (const Surface& surface : surfaces_) {
            if (!surface.is_hit) continue;
            if (auto triangles = blockers(surface, min(depth, t_max_ * scale_))) return {Grade::Leak, *triangles};
        }
        const auto explains = [&](const Surface& surface) {
            return is_in_reach(surface) && surface.first <= depth && depth <= surface.last;
        };
        return {!t || std::ranges::any_of(surfaces_, explains) ? Grade::Excused : Grade::FalseHit};
    }

    /// The same for an occlusion query.
    [[nodiscard]] Verdict grade_occlusion(bool is_blocked) const {
        if (!is_blocked) return grade(std::nullopt);
        if (nearest_) return {Grade::Right};
        const bool may_hit = std::ranges::any_of(surfaces_, [&](const Surface& each) { return is_in_reach(each); });
        return {may_hit ? Grade::Excused : Grade::FalseHit};
    }

  private:
    static constexpr double relative_error = 16 * roundoff<float>;

    struct Surface {
        /// The distances along the ray between which rounding may put a hit, and how far it may move a vertex.
        double first, last, error;
        bool is_hit;
        std::optional<Triangle<double>> triangle{};
        /// The corners, projected along the ray.
        std::array<Point<double>, 3> seen{};
        uint32_t instance = 0;
    };

    static Point<double> flat(Point<double> p) { return {p.x, p.y, 0}; }

    [[nodiscard]] Triangle<double> in_ray_space(const Triangle<double>& triangle) const {
        const auto corner = [&](Point<double> p) { return as<Point>(to_local(axes_, p - ray_.origin)); };
        return {corner(triangle.a), corner(triangle.b), corner(triangle.c)};
    }

    [[nodiscard]] double error_of(const Triangle<double>& triangle) const {
        const double reach = max_component(max(abs(triangle.a), max(abs(triangle.b), abs(triangle.c))));
        return relative_error * (reach + max_component(abs(ray_.origin)));
    }

    [[nodiscard]] bool is_in_reach(const Surface& surface) const {
        return surface.last > 0 && surface.first <= t_max_ * scale_;
    }

    bool take(double t, double error) {
        if (nearest_ && *nearest_ <= t) return false;
        nearest_ = t;
        nearest_error_ = error;
        return true;
    }

    /// The triangle that shares the edge from corner `k` to the next, and lies on its other side as the ray sees it.
    [[nodiscard]] const Surface* neighbour(const Surface& surface, size_t k) const {
        const auto corners_of = [](const Surface& of) {
            const auto [a, b, c] = of.triangle.value_or(Triangle<double>{});
            return std::array{a, b, c};
        };
        const Point<double> from = surface.seen[k], to = surface.seen[(k + 1) % 3];
        const auto side_of = [&](Point<double> p) { return cross(to - from, p - from).z; };
        const std::array own = corners_of(surface);
        for (const Surface& other : surfaces_) {
            const std::array corners = corners_of(other);
            for (size_t i = 0; i < 3 && other.instance == surface.instance; ++i) {
                const std::array edge{corners[i], corners[(i + 1) % 3]};
                if ((edge == std::array{own[k], own[(k + 1) % 3]} || edge == std::array{own[(k + 1) % 3], own[k]}) &&
                    side_of(other.seen[(i + 2) % 3]) * side_of(surface.seen[(k + 2) % 3]) < 0)
                    return &other;
            }
        }
        return nullptr;
    }

    /// Follows the edges that are within rounding of the ray, from a surface that it hits. Empty if one is a boundary
    /// or a silhouette, or if the hit may lie outside (0, `end`).
    [[nodiscard]] std::optional<std::vector<Triangle<double>>> blockers(const Surface& start, double end) const {
        std::vector<const Surface*> patch{&start};
        std::vector<Triangle<double>> triangles;
        for (size_t i = 0; i < patch.size(); ++i) {
            const Surface& surface = *patch[i];
            if (!(surface.first > 0 && surface.last < end)) return std::nullopt;
            if (!surface.triangle) continue;
            triangles.push_back(*surface.triangle);
            for (size_t k = 0; k < 3; ++k) {
                const LineSegment<double> edge{surface.seen[k], surface.seen[(k + 1) % 3]};
                if (distance(edge, Point<double>{}) > surface.error) continue;
                const Surface* next = neighbour(surface, k);
                if (next == nullptr) return std::nullopt;
                if (std::ranges::find(patch, next) == patch.end()) patch.push_back(next);
            }
        }
        return triangles;
    }

    Ray<double> ray_;
    /// The second is the length of the direction.
    double t_max_, scale_;
    Basis<double> axes_;
    std::vector<Surface> surfaces_;
    std::optional<double> nearest_;
    double nearest_error_ = 0;
};

}  // namespace glimt
