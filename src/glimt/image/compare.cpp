#include <glimt/image/color_space.h>
#include <glimt/image/compare.h>
#include <glimt/image/false_color.h>
#include <glimt/image/flip.h>
#include <glimt/image/srgb.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace glimt {
namespace {

bool has_floats(const Image& image) { return std::holds_alternative<std::vector<float>>(image.values); }

Image premultiplied_rgba(const Image& image) {
    std::vector<float> rgba;
    const auto convert = [&]<class T>(const std::vector<T>& values) {
        const double full = has_floats(image) ? 1 : std::numeric_limits<T>::max();
        for (size_t at = 0; at < values.size(); at += image.channels) {
            const double alpha = image.channels % 2 == 0 ? values[at + image.channels - 1] / full : 1;
            for (size_t c = 0; c < 3; ++c) {
                const double value = values[at + (image.channels < 3 ? 0 : c)] / full;
                rgba.push_back(static_cast<float>((has_floats(image) ? value : srgb_decode(value)) *
                                                  (image.is_premultiplied ? 1 : alpha)));
            }
            rgba.push_back(static_cast<float>(alpha));
        }
    };
    std::visit(convert, image.values);
    return {image.width, image.height, 4, std::move(rgba)};
}

double relative_square(double difference, double expected) { return square(difference) / (square(expected) + 0.01); }

double value_at(const Image& image, size_t index) {
    return std::visit([&](const auto& values) { return static_cast<double>(values[index]); }, image.values);
}

/// The mean error of one channel. Ids and infinite depths count as either equal or different.
double channel_error(const Image& test, const Image& reference) {
    const bool has_ids = !has_floats(test) || !has_floats(reference);
    double sum = 0;
    for (size_t i = 0; i < pixel_count(test); ++i) {
        const double found = value_at(test, i), expected = value_at(reference, i);
        if (found == expected) continue;
        if (std::isnan(found) || std::isnan(expected)) return infinity<double>;
        sum += has_ids || std::isinf(found - expected) ? 1 : relative_square(found - expected, expected);
    }
    return sum / static_cast<double>(pixel_count(test));
}

/// The bounding box of both data windows, clipped to the display window.
Window shown_in_either(const Layers& test, const Layers& reference) {
    const Window a = window_of(test.color), b = window_of(reference.color);
    const int64_t left = std::max<int64_t>(std::min(a.x, b.x), 0), top = std::max<int64_t>(std::min(a.y, b.y), 0);
    const int64_t right = std::min<int64_t>(std::max(a.x + a.width, b.x + b.width), test.width);
    const int64_t bottom = std::min<int64_t>(std::max(a.y + a.height, b.y + b.height), test.height);
    return left < right && top < bottom ? Window{left, top, right - left, bottom - top} : Window{0, 0, 1, 1};
}

/// "normal" for "normal.X". A channel without a layer gives its own name.
std::string layer_of(const std::string& channel) { return channel.substr(0, channel.rfind('.')); }

/// glimt writes depth as both Z and depth.Z. This drops the copy.
void drop_second_depth(Layers& layers) {
    const auto bare = layers.others.find("Z"), named = layers.others.find("depth.Z");
    if (bare == layers.others.end() || named == layers.others.end()) return;
    if (bare->second.image.values == named->second.image.values) layers.others.erase(bare);
}

/// The layers that `other` lacks. If it lacks only some channels of a layer, those are named instead.
std::set<std::string> lacking_in(const Layers& other, const Layers& layers) {
    std::set<std::string> theirs, names;
    for (const auto& entry : other.others) theirs.insert(layer_of(entry.first));
    for (const auto& [name, patch] : layers.others) {
        if (!other.others.contains(name)) names.insert(theirs.contains(layer_of(name)) ? name : layer_of(name));
    }
    return names;
}

Comparison compare_colors(const Image& test, const Image& reference) {
    const Image a = premultiplied_rgba(test), b = premultiplied_rgba(reference);
    const auto pixels = static_cast<double>(pixel_count(test));
    Comparison result;
    double alpha_error = 0;
    for (size_t i = 0; i < floats_of(a).size(); ++i) {
        const double expected = floats_of(b)[i], difference = floats_of(a)[i] - expected;
        result.max_difference = max(result.max_difference, abs(difference));
        (i % 4 == 3 ? alpha_error : result.rel_mse) += relative_square(difference, expected);
    }
    result.rel_mse /= 3 * pixels;
    if (test.channels % 2 == 0 || reference.channels % 2 == 0) result.layer_errors["A"] = alpha_error / pixels;

    const auto flip = has_floats(test) || has_floats(reference) ? flip_hdr : flip_ldr;
    const Image errors = flip(over(a, {}), over(b, {}));
    std::vector<float> colors;
    for (const float error : floats_of(errors)) {
        const auto [red, green, blue] = heat(error);
        colors.insert(colors.end(), {red, green, blue});
        result.flip += error / pixels;
    }
    result.heat_map = {test.width, test.height, 3, std::move(colors)};
    return result;
}

}  // namespace

std::optional<Comparison> compare(Layers test, Layers reference) {
    Window ours = window_of(test.color), theirs = window_of(reference.color);
    if (test.width == reference.width && test.height == reference.height) {
        ours = theirs = shown_in_either(test, reference);
    } else if (ours.width != theirs.width || ours.height != theirs.height) {
        return {};
    }
    Comparison result = compare_colors(in_rec709(within(std::move(test.color), ours)),
                                       in_rec709(within(std::move(reference.color), theirs)));

    drop_second_depth(test);
    drop_second_depth(reference);
    result.only_in_test = lacking_in(reference, test);
    result.only_in_reference = lacking_in(test, reference);
    std::map<std::string, std::vector<double>> errors;
    for (auto& [name, patch] : test.others) {
        const auto expected = reference.others.find(name);
        if (expected == reference.others.end()) continue;
        errors[layer_of(name)].push_back(
            channel_error(within(std::move(patch), ours), within(std::move(expected->second), theirs)));
    }
    for (const auto& [layer, each] : errors) {
        result.layer_errors[layer] += std::accumulate(each.begin(), each.end(), 0.0) / static_cast<double>(each.size());
    }
    return result;
}

}  // namespace glimt
