#pragma once

#include <glimt/base/error.h>
#include <glimt/image/picture.h>

#include <filesystem>

namespace glimt {

/// Throws the `Error` that `write_picture` would for this path, without touching it.
void check_image_path(const std::filesystem::path& path);

/// Throws `Error` unless the format can hold a picture without a colour.
void check_holds_passes_alone(const std::filesystem::path& path);

/// Warns if the format that the extension names cannot hold the alpha that is asked for.
void warn_of_lost_alpha(const std::filesystem::path& path, const Finish& finish, const Warn& warn);

/// The file that holds a pass of the picture at `path`: an .exr itself, x.depth.pfm beside x.pfm or x.hdr,
/// x.depth.png beside x.png or x.jpg, and x.depth.tif beside x.tif. Cryptomatte needs x.cryptomatte.exr.
[[nodiscard]] std::filesystem::path path_of_pass(const std::filesystem::path& path, const PassLayer& layer);

/// When a PFM file gets its mark, which some readers may not expect.
enum class PfmMark : bool { IfStopped, Always };

/// The contents of the file at `path`, in the format that the extension names: .png, .tif and .jpg through the
/// exposure, the tone map and the sRGB curve, .hdr to 8 bits with a shared exponent, .pfm exactly. Not for .exr.
[[nodiscard]] std::string encode_picture(const std::filesystem::path& path, const Picture& picture,
                                         PfmMark pfm_mark = PfmMark::IfStopped);

/// Writes a picture in any format. The passes go first, so they exist once `path` does. A failure leaves an existing
/// file as it was.
void write_picture(const std::filesystem::path& path, const Picture& picture, PfmMark pfm_mark = PfmMark::IfStopped);

}  // namespace glimt
