#include <glimt/film/filter.h>
#include <glimt/math/elementary.h>
#include <glimt/sampling/warp.h>

#include <algorithm>
#include <numeric>

namespace glimt {
namespace {

/// For `x` from 0 to 2.
double mitchell_cubic(double x, double b, double c) {
    if (x < 1) return ((12 - 9 * b - 6 * c) * x + (12 * b + 6 * c - 18)) * x * x + (6 - 2 * b);
    return square(2 - x) * (b * (2 - x) + 6 * c * (1 - x));
}

double sinc(double x) { return x > 0 ? sin_cos_turns(x / 2).sin / (pi<double> * x) : 1; }

/// Up to a factor, at `x` times `reach` from the centre, where `x` is from 0 to 1.
double weight_at(const Filter& filter, double reach, double x) {
    const auto bell = [&](double offset) { return exponential(-0.5 * square(offset * reach / filter.deviation)); };
    switch (filter.kind) {
        case Filter::Kind::Box:
            return 1;
        case Filter::Kind::Tent:
            return 1 - x;
        case Filter::Kind::Gaussian:  // Lowered to meet zero at its edge, as pbrt's is.
            return max(bell(x) - bell(1), 0.0) + 1e-12;
        case Filter::Kind::Mitchell:
            return mitchell_cubic(2 * x, filter.blur, filter.ringing);
        case Filter::Kind::Sinc:
            return sinc(x * reach) * sinc(x * reach / filter.window);
    }
    return 1;
}

FilterTable::Axis tabulate_axis(const Filter& filter, float radius) {
    constexpr int cells = 2 * FilterTable::steps;
    // The first and last steps would spread their samples over a Gaussian's empty tails.
    const double reach = filter.kind == Filter::Kind::Gaussian ? min(radius, 4.5f * filter.deviation) : radius;
    const auto position = [](double cell) { return 2 * cell / cells - 1; };
    const auto weight = [&](double cell) { return weight_at(filter, reach, abs(position(cell))); };
    std::vector<double> sums{0};
    for (int cell = 0; cell < cells; ++cell) sums.push_back(sums.back() + abs(weight(cell + 0.5)));
    const auto cell_after = [&](double steps) {
        const double share = sums.back() * steps / FilterTable::steps;
        const auto end = std::ranges::lower_bound(sums, share);
        return static_cast<double>(end - sums.begin()) - (*end - share) / (*end - *(end - 1));
    };

    FilterTable::Axis axis{{static_cast<float>(-reach)}, {}};
    for (int step = 1; step <= FilterTable::steps; ++step) {
        axis.offsets.push_back(static_cast<float>(reach * position(cell_after(step))));
        axis.signs.push_back(weight(cell_after(step - 0.5)) < 0 ? -1 : 1);
    }
    return axis;
}

double mean_sign_of(const FilterTable::Axis& axis) {
    return std::accumulate(axis.signs.begin(), axis.signs.end(), 0.0) / FilterTable::steps;
}

}  // namespace

PixelChoice choose_pixel(const FilterTable::Axis& axis, float point, float u) {
    const auto& offsets = axis.offsets;
    PixelChoice choice;
    float sum = 0;
    const auto last = static_cast<int>(floor(point - 0.5f - offsets.front()));
    for (auto pixel = static_cast<int>(floor(point - 0.5f - offsets.back())) + 1; pixel <= last; ++pixel) {
        const auto after =
            std::upper_bound(offsets.begin() + 1, offsets.end() - 1, point - 0.5f - static_cast<float>(pixel));
        const float density = 1 / (FilterTable::steps * (*after - *(after - 1)));
        sum += density;
        const Choice<float> take = choose(u, density / sum);
        u = take.rest;
        if (take.yes) choice = {pixel, axis.signs[after - offsets.begin() - 1]};
    }
    return {choice.pixel, choice.weight * sum};
}

FilterTable tabulate(const Filter& filter) {
    FilterTable table{tabulate_axis(filter, filter.radius.x), tabulate_axis(filter, filter.radius.y)};
    table.mean_sign = mean_sign_of(table.x) * mean_sign_of(table.y);
    table.has_negative_lobes = table.mean_sign < 1;
    return table;
}

}  // namespace glimt
