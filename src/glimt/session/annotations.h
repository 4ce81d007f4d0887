#pragma once

#include <glimt/io/edit/editor.h>
#include <glimt/render/renderer.h>

namespace glimt {

struct Annotation {
    json::NamedObject object;
    /// The pixels whose centres' rays cross it, and those where the id pass shows it, in ascending order.
    std::vector<uint32_t> pixels{}, visible_pixels{};
};

struct Annotations {
    /// Pixels are numbered in rows from its top left.
    Region region;
    /// Camera to world, with OpenCV's axes.
    Frame<double> camera;
    std::vector<Annotation> objects;
};

/// For those of `objects` that some pixel's ray crosses. They must be in order, and cover the scene's own objects.
/// Throws `Error` if several cameras share the image.
[[nodiscard]] Annotations annotate(const Renderer& renderer, std::span<const json::NamedObject> objects);

}  // namespace glimt
