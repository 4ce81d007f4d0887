#include <glimt/scene/bounding_volume.h>
#include <glimt/scene/part_instance.h>
#include <glimt/scene/quadric.h>

namespace glimt {
namespace {

constexpr double rounding = 1e-12;

BoundingVolume bounding_volume(const Shape& shape) {
    if (const auto quadric = quadric_of(shape); quadric && is_whole_sphere(*quadric)) return Sphere<double>{};
    if (std::holds_alternative<UnboundedPlane>(shape)) return Plane<double>{};
    return tight_bounds(shape, {});
}

}  // namespace

std::vector<BoundingVolume> bounding_volumes(const Scene& scene) {
    std::vector<BoundingVolume> volumes;
    volumes.reserve(scene.shapes.size());
    for (const Shape& shape : scene.shapes) volumes.push_back(bounding_volume(shape));
    return volumes;
}

Box<double> world_bounds(const BoundingVolume& volume, const Frame<double>& placement) {
    if (const auto* box = std::get_if<Box<double>>(&volume)) return to_world(placement, *box);
    return std::holds_alternative<Sphere<double>>(volume) ? bounds_of(Quadric{}, placement) : Box<double>{};
}

bool is_orthogonal(const Basis<double>& axes) {
    const Vector<double> x = direction_of(axes.x), y = direction_of(axes.y), z = direction_of(axes.z);
    return abs(dot(x, y)) + abs(dot(y, z)) + abs(dot(z, x)) < rounding;
}

std::optional<Sphere<double>> round_sphere(const Frame<double>& placement) {
    const double radius = length(placement.axes.x);
    const double misfit = abs(length(placement.axes.y) - radius) + abs(length(placement.axes.z) - radius);
    if (misfit > rounding * radius || !is_orthogonal(placement.axes)) return std::nullopt;
    return Sphere<double>{placement.origin, radius};
}

}  // namespace glimt
