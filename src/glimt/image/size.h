#pragma once

#include <glimt/base/error.h>

#include <cstddef>
#include <cstdint>

namespace glimt {

/// 16384 x 16384. A few bytes of header can ask for any size, and stb counts bytes in an `int`.
inline constexpr int64_t image_pixel_limit = int64_t{1} << 28;

/// Width times height. Throws `Error` if that is none, or above the limit.
size_t checked_pixel_count(int64_t width, int64_t height, const Location& file);

/// For a file that holds less than its header declares.
[[nodiscard]] inline Error cut_image(const Location& file) { return {file, "the image is cut short"}; }

[[nodiscard]] inline Error damaged_image(const Location& file, const std::string& how) {
    return {file, "the image is damaged: " + how};
}

}  // namespace glimt
