#pragma once

#include <cli/arguments.h>

namespace glimt::cli {

/// The files of one picture.
struct Destination {
    std::vector<std::filesystem::path> outputs;
    /// Where an interrupted picture goes. Among many it has another name, so that it is not taken for a finished one.
    std::vector<std::filesystem::path> if_interrupted;
    std::filesystem::path checkpoint;
};

/// A run of # in a name becomes the frame's number, and {camera} the camera's name. A name that lacks the one that it
/// needs gets it before its extension.
[[nodiscard]] Destination destination_of(const Shot& shot, const Scene& scene, const Arguments& arguments);

}  // namespace glimt::cli
