#pragma once

#include <glimt/image/image.h>

#include <map>

namespace glimt {

/// A rectangle of pixels, from the top left of an image.
struct Window {
    int64_t x = 0, y = 0, width = 0, height = 0;

    bool operator==(const Window&) const = default;
};

/// All the channels of a file. Only an EXR file has more than its colour, or holds less or more than the whole image.
struct Layers {
    /// An image, and where it lies.
    struct Patch {
        Image image{};
        int64_t x = 0, y = 0;
    };

    /// Of the whole image: an EXR file's display window.
    int width = 0, height = 0;
    Patch color{};
    /// The other channels, one to an image, by their full names.
    std::map<std::string, Patch> others{};
};

[[nodiscard]] inline Window window_of(const Layers::Patch& patch) {
    return {patch.x, patch.y, patch.image.width, patch.image.height};
}

/// What a window shows of the patch, and 0 where that does not reach.
[[nodiscard]] Image within(Layers::Patch patch, const Window& window);

}  // namespace glimt
