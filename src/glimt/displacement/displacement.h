#pragma once

// Moves the surfaces of materials that have a `displacement`, after dicing them as finely as the cameras need.

#include <glimt/base/error.h>
#include <glimt/scene/scene.h>

#include <span>

namespace glimt {

/// What `displace` has changed.
struct Undisplaced {
    size_t shape_count = 0, material_count = 0;
    /// The parts that objects had, by the objects' indices.
    std::vector<std::pair<size_t, std::vector<Part>>> parts{};
};

[[nodiscard]] bool has_displacement(const Scene& scene);

/// Gives the objects new shapes, which serve every moment of the animation. The result depends on the cameras and the
/// frame's size, but not on a crop. With `turns`, the cameras go round the scene. Throws `Error` above the limits.
void displace(Scene& scene, std::span<const Camera> cameras, bool turns, Undisplaced& undo);

/// Nothing may have been added to the scene since.
void undo_displacement(Scene& scene, const Undisplaced& undo);

/// Of the shapes that cannot be diced, and get a bump map instead.
void warn_of_bumps(const Scene& scene, const Warn& warn);

}  // namespace glimt
