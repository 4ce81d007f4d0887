#include <glimt/image/size.h>

#include <fmt/core.h>

namespace glimt {

size_t checked_pixel_count(int64_t width, int64_t height, const Location& file) {
    if (width <= 0 || height <= 0) throw Error(file, fmt::format("an image of {} x {} has no pixels", width, height));
    if (width > image_pixel_limit / height) {
        throw Error(
            file, fmt::format("an image of {} x {} is above the limit of {} pixels", width, height, image_pixel_limit),
            "scale it down");
    }
    return static_cast<size_t>(width * height);
}

}  // namespace glimt
