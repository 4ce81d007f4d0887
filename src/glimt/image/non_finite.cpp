#include <glimt/image/non_finite.h>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace glimt {
namespace {

bool is_finite_value(float value) { return std::isfinite(value); }

std::string first_flaw(const Image& image) {
    const std::vector<float>& values = floats_of(image);
    const auto pixel = (std::ranges::find_if_not(values, is_finite_value) - values.begin()) / image.channels;
    return fmt::format("pixel ({}, {}) is not a finite number", pixel % image.width, pixel / image.width);
}

size_t count_flaws(const Image& image) {
    const auto* values = std::get_if<std::vector<float>>(&image.values);
    return values == nullptr ? 0 : values->size() - std::ranges::count_if(*values, is_finite_value);
}

/// Calls `visit` with the index of the same channel in each pixel of the 3 x 3 around a value.
void for_each_neighbour(const Image& image, size_t index, auto visit) {
    const size_t channels = image.channels;
    for_each_near(image, index / channels, 1, [&](size_t pixel) { visit(pixel * channels + index % channels); });
}

/// Empty if no neighbour is finite.
std::optional<float> from_neighbours(const Image& image, size_t index) {
    const std::vector<float>& values = floats_of(image);
    double sum = 0, count = 0;
    float greatest = -HUGE_VALF;
    for_each_neighbour(image, index, [&](size_t other) {
        if (!std::isfinite(values[other])) return;
        sum += values[other];
        ++count;
        greatest = std::max(greatest, values[other]);
    });
    if (count == 0) return {};
    return values[index] > 0 ? greatest : static_cast<float>(sum / count);
}

/// Fills each region of non-finite values from its border inwards.
void fill_non_finite(Image& image) {
    std::vector<float>& values = floats_of(image);
    std::vector<size_t> queue;
    std::vector<bool> is_queued(values.size());
    const auto add = [&](size_t index) {
        if (std::isfinite(values[index]) || is_queued[index] || !from_neighbours(image, index)) return;
        is_queued[index] = true;
        queue.push_back(index);
    };
    for (size_t index = 0; index < values.size(); ++index) add(index);
    while (!queue.empty()) {
        for (const size_t index : std::exchange(queue, {})) {
            values[index] = from_neighbours(image, index).value_or(0);
            for_each_neighbour(image, index, add);
        }
    }
}

}  // namespace

void check_finite(const Image& image, const Location& file) {
    if (count_flaws(image) > 0) throw Error(file, first_flaw(image));
}

void replace_non_finite(Image& image, const Location& file, const Warn& warn) {
    const size_t count = count_flaws(image);
    if (count == 0) return;
    const std::string flaw = first_flaw(image);
    if (!warn || 4 * count > floats_of(image).size()) throw Error(file, flaw);
    fill_non_finite(image);
    check_finite(image, file);  // Fails if a whole channel was not finite.
    warn({file, fmt::format("{}: such values, {} in all, are filled in from their neighbours", flaw, count)});
}

}  // namespace glimt
