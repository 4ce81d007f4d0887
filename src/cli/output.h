#pragma once

// The last steps of the commands that write images.

#include <cli/arguments.h>

#include <span>

namespace glimt::cli {

/// Throws `Error` if writing `output` would overwrite one of the files that `reader` reads.
void check_not_among(const std::filesystem::path& output, std::span<const std::string> sources,
                     const std::string& reader);

/// Warns of each output that cannot hold the alpha that is asked for.
void warn_of_lost_alpha(std::span<const std::filesystem::path> outputs, const Finish& finish,
                        const Arguments& arguments);

/// Writes all the outputs that can be written, and then throws the `Error` of one that could not. `remark` ends the
/// line that reports each.
void write_outputs(const Picture& picture, std::span<const std::filesystem::path> outputs, const std::string& remark,
                   const Arguments& arguments);

}  // namespace glimt::cli
