#pragma once

#include <glimt/base/error.h>
#include <glimt/image/picture.h>

#include <filesystem>

namespace glimt {

/// Throws the `Error` that `write_picture` would for this path, without touching it.
void check_image_path(const std::filesystem::path& path);

/// Warns if the format that the extension names cannot hold the alpha that is asked for.
void warn_of_lost_alpha(const std::filesystem::path& path, const Finish& finish, const Warn& warn);

/// The file that holds a pass of the picture at `path`: an .exr itself, x.depth.pfm beside x.pfm or x.hdr, and
/// x.depth.png beside x.png or x.jpg.
[[nodiscard]] std::filesystem::path path_of_pass(const std::filesystem::path& path, Pass pass);

/// When a PFM file gets its mark, which some readers may not expect.
enum class PfmMark : bool { IfStopped, Always };

/// The contents of the file at `path`, in the format that the extension names: .png and .jpg through the exposure, the
/// tone map and the sRGB curve, .hdr to 8 bits with a shared exponent, .exr and .pfm exactly.
[[nodiscard]] std::string encode_picture(const std::filesystem::path& path, const Picture& picture,
                                         PfmMark pfm_mark = PfmMark::IfStopped);

/// Writes the passes, and then that file, so that all are there if it is. A failure leaves an existing file as it was.
void write_picture(const std::filesystem::path& path, const Picture& picture, PfmMark pfm_mark = PfmMark::IfStopped);

}  // namespace glimt
