#pragma once

// What `glimt info` says: see docs/queries.md.

#include <glimt/base/json.h>
#include <glimt/scene/scene.h>

namespace glimt {

/// A scene's statistics, objects, materials, lights and cameras.
[[nodiscard]] Json describe(const Scene& scene);

[[nodiscard]] Json describe_overlaps(const Scene& scene);
[[nodiscard]] Json describe_nearest(const Scene& scene, Point<double> p);

}  // namespace glimt
