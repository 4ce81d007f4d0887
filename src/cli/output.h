#pragma once

// The last steps of the commands that write images.

#include <glimt/image/denoise.h>

#include "arguments.h"

#include <span>

namespace glimt::cli {

/// It looks first where scripts/build puts the library. Throws `Error` if it is nowhere.
[[nodiscard]] std::unique_ptr<Denoiser> load_denoiser(const Arguments& arguments);

/// Throws `Error` if writing `output` would overwrite one of the files that `reader` reads.
void check_not_among(const std::filesystem::path& output, std::span<const std::string> sources,
                     const std::string& reader);

/// Warns of each output that cannot hold the alpha that is asked for.
void warn_of_lost_alpha(std::span<const std::filesystem::path> outputs, const Finish& finish,
                        const Arguments& arguments);

/// Denoises it if there is a denoiser, and drops its guides.
void finish_picture(Picture& picture, const Denoiser* denoiser);

/// Writes all the outputs that can be written, and then throws the `Error` of one that could not. `remark` ends the
/// line that reports each.
void write_outputs(const Picture& picture, std::span<const std::filesystem::path> outputs, const std::string& remark,
                   const Arguments& arguments);

}  // namespace glimt::cli
