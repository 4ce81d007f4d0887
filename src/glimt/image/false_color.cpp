#include <glimt/image/false_color.h>
#include <glimt/image/srgb.h>

#include <algorithm>
#include <bit>

namespace glimt {
namespace {

/// Decodes sRGB values from 0 to 1.
Rgb<float> from_codes(double r, double g, double b) {
    static const std::array<float, 256> light = [] {
        std::array<float, 256> table{};
        for (size_t code = 0; code < table.size(); ++code) {
            table[code] = static_cast<float>(srgb_decode(static_cast<double>(code) / 255));
        }
        return table;
    }();
    const auto channel = [](double code) { return light[code > 0 ? std::lround(255 * min(code, 1.0)) : 0]; };
    return {channel(r), channel(g), channel(b)};
}

Image painted(const Image& like, auto color_at) {
    std::vector<float> values;
    values.reserve(3 * pixel_count(like));
    for (size_t pixel = 0; pixel < pixel_count(like); ++pixel) {
        const Rgb<float> color = color_at(pixel);
        values.insert(values.end(), {color.r, color.g, color.b});
    }
    return {like.width, like.height, 3, std::move(values)};
}

/// The R3 low-discrepancy sequence (Roberts) gives neighbouring ids very different colours.
Rgb<float> color_of_id(uint32_t id) {
    const auto code = [&](double step) { return 0.25 + 0.75 * std::fmod(id * step, 1.0); };
    return id == 0 ? Rgb<float>{} : from_codes(code(0.8191725134), code(0.6710436067), code(0.5497004779));
}

/// Maps the 2nd to 98th percentile of the non-zero values onto [0, 1], so that outliers do not flatten the rest.
class PercentileRange {
  public:
    explicit PercentileRange(std::vector<float> values) {
        std::erase_if(values, [](float value) { return value == 0 || !std::isfinite(value); });
        if (values.empty()) return;
        const auto ranked = [&](size_t rank) {
            std::ranges::nth_element(values, values.begin() + static_cast<ptrdiff_t>(rank));
            return values[rank];
        };
        low_ = ranked(values.size() / 50);
        high_ = ranked(values.size() - 1 - values.size() / 50);
    }

    double operator()(double value) const { return high_ > low_ ? clamp((value - low_) / (high_ - low_), 0, 1) : 0.5; }
    [[nodiscard]] double reach() const { return max(abs(low_), abs(high_)); }

  private:
    double low_ = 0, high_ = 0;
};

}  // namespace

Rgb<float> heat(double value) {
    // Nine evenly spaced entries of "magma", by Nathaniel Smith and Stefan van der Walt (CC0).
    constexpr std::array<Rgb<double>, 9> stops{{{0, 0, 4},
                                                {29, 17, 71},
                                                {81, 18, 124},
                                                {131, 38, 129},
                                                {183, 55, 121},
                                                {231, 82, 99},
                                                {252, 137, 97},
                                                {254, 196, 136},
                                                {252, 253, 191}}};
    const double position = (value > 0 ? min(value, 1.0) : 0) * (stops.size() - 1);
    const size_t below = min(static_cast<size_t>(position), stops.size() - 2);
    const auto [r, g, b] = stops[below] + (stops[below + 1] - stops[below]) * (position - static_cast<double>(below));
    return from_codes(r / 255, g / 255, b / 255);
}

Image viewable(Pass pass, const Image& values, const Finish& finish) {
    if (is_light(pass)) return for_display(values, finish);
    if (pass == Pass::Cryptomatte) {
        const auto id_at = [&](size_t pixel) { return std::bit_cast<uint32_t>(floats_of(values)[4 * pixel]); };
        return painted(values, [&](size_t pixel) { return color_of_id(id_at(pixel)); });
    }
    if (const auto* ids = std::get_if<std::vector<uint32_t>>(&values.values)) {
        return painted(values, [&](size_t pixel) { return color_of_id((*ids)[pixel]); });
    }
    const std::vector<float>& numbers = floats_of(values);
    const PercentileRange stretch(numbers);
    return painted(values, [&](size_t pixel) {
        std::array<float, 3> v{};
        std::copy_n(&numbers[pixel * values.channels], values.channels, v.begin());
        if (v == std::array<float, 3>{} && pass != Pass::Motion) return Rgb<float>{};
        const auto [x, y, z] = v;
        const auto each = [&](auto code) { return from_codes(code(v[0]), code(v[1]), code(v[2])); };
        switch (pass) {
            case Pass::Depth:
            case Pass::Range:
                return each([&](double) { return 1 - 0.9 * stretch(v[0]); });
            case Pass::Position:
                return each(stretch);
            case Pass::Uv:
                return from_codes(x - std::floor(x), y - std::floor(y), 0);
            case Pass::Motion:
                return each([&](double flow) { return 0.5 + (flow == 0 ? 0 : 0.5 * flow / stretch.reach()); });
            case Pass::Alpha:
                return from_codes(x, x, x);
            case Pass::Variance:
                return heat(sqrt((x + y + z) / 3 / stretch.reach()));
            case Pass::Albedo:
            case Pass::GuideAlbedo:
                return Rgb<float>{x, y, z};
            default:
                return each([](double component) { return 0.5 + 0.5 * component; });
        }
    });
}

}  // namespace glimt
