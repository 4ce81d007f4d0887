#include <glimt/image/layers.h>

#include <algorithm>

namespace glimt {

Image within(Layers::Patch patch, const Window& window) {
    const Window own = window_of(patch);
    Image& image = patch.image;
    if (own == window) return std::move(image);
    const int64_t left = std::max(own.x, window.x), right = std::min(own.x + own.width, window.x + window.width);
    const int64_t top = std::max(own.y, window.y), bottom = std::min(own.y + own.height, window.y + window.height);
    const auto copy = [&]<class T>(std::vector<T>& values) {
        std::vector<T> shown(window.width * window.height * image.channels);
        for (int64_t y = top; y < bottom && left < right; ++y) {
            const auto start = [&](const Window& in) { return ((y - in.y) * in.width + left - in.x) * image.channels; };
            std::copy_n(&values[start(own)], (right - left) * image.channels, &shown[start(window)]);
        }
        values = std::move(shown);
    };
    std::visit(copy, image.values);
    image.width = static_cast<int>(window.width);
    image.height = static_cast<int>(window.height);
    return std::move(image);
}

}  // namespace glimt
