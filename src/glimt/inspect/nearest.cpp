#include <glimt/inspect/nearest.h>
#include <glimt/scene/bounding_volume.h>

#include <algorithm>

namespace glimt {

NearestPoint find_nearest(const Scene& scene, Point<double> p) {
    const std::vector<BoundingVolume> volumes = bounding_volumes(scene);
    const std::vector<PartInstance> parts = place(scene, p);
    std::vector<std::pair<double, const PartInstance*>> nearest_first;
    for (const PartInstance& part : parts) {
        const Box<double> bounds = world_bounds(volumes[part.shape], part.placement);
        nearest_first.emplace_back(is_empty(bounds) ? 0 : distance(bounds, Point<double>{}), &part);
    }
    std::ranges::sort(nearest_first);

    NearestPoint nearest;
    for (const auto& [at_least, part] : nearest_first) {
        if (at_least > nearest.distance) break;
        const Shape& shape = scene.shapes[part->shape];
        for (size_t i = 0;
             i < (std::holds_alternative<Mesh>(shape) ? primitive_count(shape) : max(primitive_count(shape), 1)); ++i)
            try_closest_point(scene, *part, i, p, nearest);
    }
    return nearest;
}

}  // namespace glimt
