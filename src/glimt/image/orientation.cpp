#include <glimt/image/orientation.h>

#include <algorithm>
#include <utility>

namespace glimt {

Image upright(Image stored, Orientation orientation) {
    if (!orientation.lines_are_columns && !orientation.starts_at_right && !orientation.starts_at_bottom) return stored;
    Image image = stored;
    if (orientation.lines_are_columns) std::swap(image.width, image.height);
    const size_t width = image.width, height = image.height, channels = image.channels;
    const auto rearrange = [&]<class T>(std::vector<T>& values) {
        const auto& from = std::get<std::vector<T>>(stored.values);
        for (size_t y = 0; y < height; ++y) {
            for (size_t x = 0; x < width; ++x) {
                const size_t across = orientation.starts_at_right ? width - 1 - x : x;
                const size_t down = orientation.starts_at_bottom ? height - 1 - y : y;
                const size_t pixel = orientation.lines_are_columns ? across * height + down : down * width + across;
                std::copy_n(&from[pixel * channels], channels, &values[(y * width + x) * channels]);
            }
        }
    };
    std::visit(rearrange, image.values);
    return image;
}

}  // namespace glimt
