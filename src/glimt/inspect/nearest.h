#pragma once

#include <glimt/scene/scene.h>

#include <optional>

namespace glimt {

struct NearestPoint {
    Point<double> position{};
    double distance = 0;
    /// The object and triangle indices, as in `ExactHit`.
    uint32_t object = 0;
    size_t primitive = 0;
};

/// The point of any surface that is nearest to `p`, also from inside a solid. Empty if the scene has no surface.
[[nodiscard]] std::optional<NearestPoint> find_nearest(const Scene& scene, Point<double> p);

}  // namespace glimt
