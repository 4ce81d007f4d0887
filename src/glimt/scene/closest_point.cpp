#include <glimt/scene/bounding_volume.h>
#include <glimt/scene/closest_point.h>
#include <glimt/scene/curves.h>
#include <glimt/scene/quadric.h>

#include <tuple>

namespace glimt {
namespace {

/// The principal axes of the ellipsoid that `axes` make of the unit sphere (Hestenes' one-sided Jacobi SVD).
Basis<double> principal_axes(Basis<double> axes) {
    constexpr int sweeps = 8;
    const auto square_up = [](Vector<double>& a, Vector<double>& b) {
        const SinCos<double> turn = sin_cos(arctan2(2 * dot(a, b), dot(a, a) - dot(b, b)) / 2);
        const Vector<double> longer = a * turn.cos + b * turn.sin;
        b = b * turn.cos - a * turn.sin;
        a = longer;
    };
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        square_up(axes.x, axes.y);
        square_up(axes.y, axes.z);
        square_up(axes.x, axes.z);
    }
    return axes;
}

/// The nearest point on an ellipsoid, by bisection on the Lagrange multiplier.
Point<double> on_ellipsoid(const Frame<double>& placement, Point<double> p) {
    if (const auto ball = round_sphere(placement)) {
        return ball->center + direction_of(p - ball->center, {0, 0, 1}) * ball->radius;
    }
    constexpr int halvings = 80;
    const Basis<double> axes = principal_axes(placement.axes);
    const double least = min(length_squared(axes.x), min(length_squared(axes.y), length_squared(axes.z)));
    const double nudge = 1e-30 * least;  // Avoids the planes of symmetry, where two points can tie.
    const auto on_sphere = [&](double multiplier) {
        const auto along = [&](Vector<double> axis) {
            const double pull = dot(p - placement.origin, axis);
            return copysign(max(abs(pull), nudge), pull) / (multiplier + (length_squared(axis) - least));
        };
        return Point<double>{along(axes.x), along(axes.y), along(axes.z)};
    };
    double low = nudge, high = length(to_local(axes, p - placement.origin)) + least;
    for (int i = 0; i < halvings; ++i) {
        const double middle = sqrt(low * high);
        (contains(Sphere<double>{}, on_sphere(middle)) ? high : low) = middle;
    }
    return to_world(Frame<double>{placement.origin, axes}, on_sphere(high));
}

/// The point of the curve `along(x)`, x in [0, 1], nearest to `p`: a coarse scan, then each local minimum refined.
Point<double> nearest_along(Point<double> p, auto along) {
    constexpr int steps = 16, halvings = 36;
    std::array<double, steps + 1> distances{};
    for (int i = 0; i <= steps; ++i) distances[i] = length(along(1.0 * i / steps) - p);
    Point<double> best = along(0.0);
    for (int i = 0; i <= steps; ++i) {
        if ((i > 0 && distances[i - 1] <= distances[i]) || (i < steps && distances[i + 1] < distances[i])) continue;
        double x = 1.0 * i / steps, least = distances[i], step = 1.0 / steps;
        for (int k = 0; k < halvings; ++k) {
            step /= 2;
            for (const double trial : {max(x - step, 0), min(x + step, 1)}) {
                if (const double away = length(along(trial) - p); away < least)
                    std::tie(x, least) = std::pair(trial, away);
            }
        }
        if (least < length(best - p)) best = along(x);
    }
    return best;
}

Point<double> nearest_on(const Quadric& quadric, const Frame<double>& placement, Point<double> p) {
    if (is_whole_sphere(quadric)) return on_ellipsoid(placement, p);
    return nearest_along(p, [&](double u) {
        return nearest_along(p, [&](double v) { return to_world(placement, point_at(quadric, {u, v})); });
    });
}

/// The point of a primitive that is nearest to the origin.
Point<double> closest_to_origin(const Shape& shape, size_t triangle, const Frame<double>& placement) {
    constexpr Point<double> origin;
    if (const auto* mesh = std::get_if<Mesh>(&shape))
        return closest_point(world_triangle(*mesh, triangle, placement), origin);
    if (const auto* curves = std::get_if<Curves>(&shape)) {
        // In the curves' own coordinates, which is exact unless they are stretched.
        const Point<double> local = to_world(inverse(placement).value_or(Frame<double>{}), origin);
        const CurvesView view = view_of(*curves);
        const auto nearest = starts_segment(view, triangle) ? closest_point(view, triangle, local) : std::nullopt;
        return nearest ? to_world(placement, *nearest) : Point<double>{infinity<double>, 0, 0};
    }
    if (const auto quadric = quadric_of(shape)) return nearest_on(*quadric, placement, origin);
    const Normal<double> normal = direction_of(to_world(placement.axes, Normal<double>{0, 0, 1}));
    return as<Point>(as<Vector>(normal) * dot(normal, as<Vector>(placement.origin)));
}

}  // namespace

void try_closest_point(const Scene& scene, const PartInstance& part, size_t triangle, Point<double> p,
                       NearestPoint& nearest) {
    const Vector<double> offset = as<Vector>(
        closest_to_origin(scene.shapes[part.shape], triangle, {as<Point>(part.scene_origin - p), part.placement.axes}));
    const NearestPoint found{p + offset, length(offset), part.object, part.first_primitive + triangle};
    const auto rank = [](const NearestPoint& point) { return std::tie(point.distance, point.object, point.primitive); };
    if (rank(found) < rank(nearest)) nearest = found;
}

}  // namespace glimt
