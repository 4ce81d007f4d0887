#pragma once

#include <glimt/image/image.h>

#include <map>

namespace glimt {

/// A rectangle of pixels, from the top left of an image.
struct Window {
    int64_t x = 0, y = 0, width = 0, height = 0;

    bool operator==(const Window&) const = default;
};

/// All the channels of a file. Only EXR has more than colour, or a data window that differs from the display window.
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

/// Crops or pads the patch to `window`, filling with 0.
[[nodiscard]] Image within(Layers::Patch patch, const Window& window);

}  // namespace glimt
