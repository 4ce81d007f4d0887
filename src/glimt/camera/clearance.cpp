#include <glimt/camera/clearance.h>
#include <glimt/scene/bounding_volume.h>

namespace glimt {
namespace {

/// The four edges of a convex volume that holds all of a view's rays. Their t is the depth.
using Beam = std::array<Ray<double>, 4>;

Beam beam_of(const View<double>& view, const ViewWindow<double>& window, Point<double> world_origin) {
    const Frame<double> pose{as<Point>(view.start.origin - world_origin), view.start.axes};
    const auto edge = [&](Vector<double> corner, Vector<double> outward) {
        const Vector<double> rim = outward * view.lens_radius;
        const Vector<double> start = view.is_orthographic ? corner + rim : rim;
        const Vector<double> slope = (view.is_orthographic ? Vector<double>{} : corner) + rim / view.focus_distance;
        return to_world(pose, Ray<double>{as<Point>(start), {slope.x, slope.y, 1}});
    };
    return {edge({window.left, -window.top, 0}, {-1, -1, 0}), edge({window.right, -window.top, 0}, {1, -1, 0}),
            edge({window.right, -window.bottom, 0}, {1, 1, 0}), edge({window.left, -window.bottom, 0}, {-1, 1, 0})};
}

/// A plane that separates `p` from a part and faces `p`. Empty if `p` is inside the part's bounding volume.
std::optional<Plane<double>> separating_plane(const BoundingVolume& volume, const Frame<double>& placement,
                                              Point<double> p) {
    const Point<double> local = to_world(inverse(placement).value_or(Frame<double>{}), p);
    const Point<double> closest = std::visit([&](const auto& figure) { return closest_point(figure, local); }, volume);
    const Point<double> touching = to_world(placement, closest);
    auto plane = plane_through(touching, to_world(placement.axes, as<Normal>(local - closest)));
    if (!plane) return std::nullopt;
    // Allow for the rounding of rays and of mesh vertices.
    const Box<double> rounded =
        merge(std::holds_alternative<Box<double>>(volume) ? world_bounds(volume, placement) : Box<double>{}, touching);
    plane->offset += 64 * roundoff<float> * dot(abs(plane->normal), max(abs(rounded.min), abs(rounded.max)));
    return plane;
}

/// The depth that the beam can reach before a part, by conservative advancement between separating planes.
double depth_before(const Beam& beam, const BoundingVolume& volume, const Frame<double>& placement, double enough) {
    constexpr int most_steps = 8;
    double depth = 0;
    for (int step = 0; step < most_steps && depth < enough; ++step) {
        const auto plane = separating_plane(volume, placement, mix(at(beam[0], depth), at(beam[2], depth), 0.5));
        if (!plane) break;
        double next = enough;
        for (const Ray<double>& edge : beam) {
            if (!(signed_distance(*plane, at(edge, depth)) > 0)) return depth;
            next = min(next, intersect(edge, *plane).value_or(enough));
        }
        depth = next;
    }
    return depth;
}

}  // namespace

double clear_depth(const View<double>& view, const Scene& scene, std::span<const PartInstance> parts,
                   Point<double> world_origin) {
    constexpr double wide = 0.25;
    const ViewWindow<double> window = window_of(view, margin_of(scene.image.filter));
    const bool is_narrow = view.is_orthographic || window.top - window.bottom < wide;
    if (!is_narrow || view.is_panorama || view.distortion.model != LensModel::Ideal) return 0;

    const Beam beam = beam_of(view, window, world_origin);
    const std::vector<BoundingVolume> volumes = bounding_volumes(scene);
    double depth = infinity<double>;
    for (const PartInstance& part : parts) depth = depth_before(beam, volumes[part.shape], part.placement, depth);
    if (depth == infinity<double>) return 0;
    const double margin = distance(at(beam[0], depth), at(beam[2], depth)) + depth * 0x1p-40;
    return max(depth - margin, 0.0);
}

}  // namespace glimt
