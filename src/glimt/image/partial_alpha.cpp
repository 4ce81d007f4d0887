#include <glimt/image/partial_alpha.h>

#include <algorithm>

namespace glimt {
namespace {

constexpr float unseen_alpha = 0.004f;

/// For each pixel, whether `holds(other)` for all within two rows and columns of it.
std::vector<bool> eroded(const Image& image, auto holds) {
    std::vector<bool> result(pixel_count(image));
    for (size_t pixel = 0; pixel < result.size(); ++pixel) {
        bool all = holds(pixel);
        if (all) for_each_near(image, pixel, 2, [&](size_t other) { all = all && holds(other); });
        result[pixel] = all;
    }
    return result;
}

bool is_black_at(const Image& image, size_t pixel) {
    const float* values = &floats_of(image)[pixel * image.channels];
    return values[0] == 0 && values[1] == 0 && values[2] == 0;
}

/// Whether the picture and its guides both found it covered, and two of its neighbours too. The denoised alpha dips
/// just within an outline, which would let the background through.
bool is_opaque_at(const Image& noisy, const Image& normal, size_t pixel) {
    const auto is_covered = [&](size_t other) {
        const float* n = &floats_of(normal)[3 * other];
        return floats_of(noisy)[4 * other + 3] == 1 && length(Vector<float>{n[0], n[1], n[2]}) > 0.8f;
    };
    int count = 0;
    if (is_covered(pixel)) for_each_near(noisy, pixel, 1, [&](size_t other) { count += is_covered(other) ? 1 : 0; });
    return count >= 3;
}

/// Rescales a denoised colour from the coverage in `alpha` to the pixel's own alpha.
void match_own_alpha(float* rgba, const Image& denoised, const Image& alpha, size_t pixel) {
    std::array<float, 3> color{};
    float cover = 0;
    for_each_near(alpha, pixel, 1, [&](size_t other) {
        for (size_t c = 0; c < 3; ++c) color[c] += floats_of(denoised)[4 * other + c];
        cover += floats_of(alpha)[other];
    });
    const float more = (rgba[3] - floats_of(alpha)[pixel]) / max(cover, unseen_alpha);
    for (size_t c = 0; c < 3; ++c) rgba[c] = max(rgba[c] + more * color[c], 0.0f);
}

}  // namespace

void take_alpha(Picture& picture, const Image& noisy, const Image& alpha) {
    constexpr float nearly_opaque = 0.97f;
    const Image denoised = picture.color;
    const Image& normal = picture.passes.at(Pass::GuideNormal);
    const auto noisy_alpha = [&](size_t pixel) { return floats_of(noisy)[4 * pixel + 3]; };
    const std::vector<bool> is_covered = eroded(noisy, [&](size_t pixel) { return noisy_alpha(pixel) == 1; });
    const std::vector<bool> is_empty = eroded(noisy, [&](size_t pixel) { return noisy_alpha(pixel) == 0; });
    const std::vector<bool> is_black = eroded(noisy, [&](size_t pixel) { return is_black_at(noisy, pixel); });
    const auto is_near = [&](const std::vector<bool>& area, size_t pixel) {
        bool any = false;
        for_each_near(noisy, pixel, 7, [&](size_t other) { any = any || area[other]; });
        return any;
    };
    for (size_t pixel = 0; pixel < pixel_count(alpha); ++pixel) {
        float* rgba = &floats_of(picture.color)[4 * pixel];
        const float before = noisy_alpha(pixel), after = floats_of(alpha)[pixel];
        const bool stays = is_covered[pixel] || is_empty[pixel] || (before == 0 && after < unseen_alpha) ||
                           (before == 1 && after > nearly_opaque);
        if (!stays) {
            const bool keeps_alpha = picture.has_caught_shadows
                                         ? is_opaque_at(noisy, normal, pixel)
                                         : is_near(is_covered, pixel) && is_near(is_empty, pixel);
            if (keeps_alpha) {
                match_own_alpha(rgba, denoised, alpha, pixel);
            } else {
                rgba[3] = after;
            }
        }
        const bool is_shadow = is_black[pixel] && is_black_at(normal, pixel);
        if (is_shadow || (rgba[3] == 0 && is_black_at(noisy, pixel))) std::fill_n(rgba, 3, 0.0f);
    }
}

}  // namespace glimt
