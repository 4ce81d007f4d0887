#pragma once

#include <cli/arguments.h>

namespace glimt::cli {

/// The output of a render that is given none.
[[nodiscard]] std::filesystem::path default_output(const Arguments& arguments, const Scene& scene);

/// x.TAG.png for x.png, or from the second on x.TAG2.png.
[[nodiscard]] std::filesystem::path with_tag(std::filesystem::path path, const std::string& tag, int number = 1);

/// A run of # in a name becomes the frame's number, and {camera} the camera's name. A name that lacks the one that it
/// needs gets it before its extension.
[[nodiscard]] std::filesystem::path named_for(const BatchItem& item, std::filesystem::path pattern,
                                              const Arguments& arguments);

}  // namespace glimt::cli
