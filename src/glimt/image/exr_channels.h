#pragma once

#include <glimt/base/error.h>

#include <span>
#include <string>
#include <vector>

namespace glimt {

struct ExrPart {
    std::string name{};
    std::vector<std::string> channels{};
};

/// The channels that hold an EXR file's picture.
struct ExrColor {
    size_t part = 0;
    /// Red, green and blue, or Y, RY and BY, or one of grey; and then any alpha.
    std::vector<std::string> channels{};
    bool has_chroma = false;
};

/// Finds them among all layers and parts. Throws `Error` if there are none, or the choice is ambiguous.
[[nodiscard]] ExrColor find_color(std::span<const ExrPart> parts, const Location& file);

}  // namespace glimt
