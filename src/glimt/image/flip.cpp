#include <glimt/image/flip.h>
#include <glimt/math/frame.h>

#include <tbb/parallel_for.h>

#include <algorithm>

namespace glimt {
namespace {

constexpr double pixels_per_degree = 3840 * pi<double> / 180;  // A 4K screen, seen from its width away.

using Taps = std::vector<float>;

/// Samples of `weight(offset)` out to `radius`. The positive ones add up to 1, and any negative ones to -1.
Taps taps_of(double radius, auto weight) {
    std::vector<double> weights;
    std::array<double, 2> sums{};
    for (int offset = -static_cast<int>(std::ceil(radius)); offset <= std::ceil(radius); ++offset) {
        const double w = weights.emplace_back(weight(offset));
        sums[w < 0 ? 1 : 0] += abs(w);
    }
    Taps taps;
    for (const double w : weights) taps.push_back(static_cast<float>(w / sums[w < 0 ? 1 : 0]));
    return taps;
}

struct Channel {
    int width, height;
    std::vector<float> values = std::vector<float>(static_cast<size_t>(width) * height);
};

/// Along rows by one kernel and down columns by another. Edge pixels are repeated.
Channel convolved(const Channel& source, const Taps& across, const Taps& down) {
    const int width = source.width, height = source.height, radius = static_cast<int>(across.size() / 2);
    const auto add_scaled = [&](Channel& sum, int row, const float* line, float tap) {
        float* out = &sum.values[static_cast<size_t>(row) * width];
        for (int x = 0; x < width; ++x) out[x] += tap * line[x];
    };
    Channel half{width, height}, whole{width, height};
    tbb::parallel_for(0, height, [&](int y) {
        std::vector<float> line;
        for (int x = -radius; x < width + radius; ++x)
            line.push_back(source.values[y * width + std::clamp(x, 0, width - 1)]);
        for (size_t k = 0; k < across.size(); ++k) add_scaled(half, y, &line[k], across[k]);
    });
    tbb::parallel_for(0, height, [&](int y) {
        for (int k = -radius; k <= radius; ++k) {
            add_scaled(whole, y, &half.values[static_cast<size_t>(std::clamp(y + k, 0, height - 1)) * width],
                       down[k + radius]);
        }
    });
    return whole;
}

/// From linear Rec. 709 to CIE XYZ, in which white is made (1, 1, 1).
constexpr Basis<double> rgb_to_xyz =
    scaling<double>({1 / 0.950428545, 1, 1 / 1.088900371}) * Basis<double>{{0.412386563, 0.212636822, 0.019330620},
                                                                           {0.357591491, 0.715182982, 0.119197164},
                                                                           {0.180450491, 0.072180196, 0.950372587}};

/// CIELAB, with less chroma in the dark (the Hunt effect).
Vector<double> hunt_lab(Vector<double> rgb) {
    constexpr double knee = 6.0 / 29;
    const auto curve = [](double t) {
        return t > knee * knee * knee ? std::cbrt(t) : t / (3 * knee * knee) + 4.0 / 29;
    };
    const Vector<double> xyz = to_world(rgb_to_xyz, rgb);
    const double x = curve(xyz.x), y = curve(xyz.y), z = curve(xyz.z), lightness = 116 * y - 16;
    return {lightness, 5 * (x - y) * lightness, 2 * (y - z) * lightness};
}

double color_distance(Vector<double> a, Vector<double> b) {
    return std::pow(abs(a.x - b.x) + std::hypot(a.y - b.y, a.z - b.z), 0.7);
}

/// An image after FLIP's spatial filtering and feature detection.
class PerceptualImage {
  public:
    explicit PerceptualImage(const Image& image) : opponents_{blank(image), blank(image), blank(image)} {
        for (size_t i = 0; i < pixel_count(image); ++i) {
            const float* rgb = &floats_of(image)[3 * i];
            const auto [x, y, z] = to_world(rgb_to_xyz, clipped({rgb[0], rgb[1], rgb[2]}));
            opponents_[0].values[i] = static_cast<float>(y);
            opponents_[1].values[i] = static_cast<float>(x - y);
            opponents_[2].values[i] = static_cast<float>(y - z);
        }
        find_features();
        blur();
    }

    [[nodiscard]] Vector<double> color(size_t i) const {
        static const Basis<double> xyz_to_rgb = inverse(rgb_to_xyz).value_or(Basis<double>{});
        const double y = opponents_[0].values[i];
        return hunt_lab(
            clipped(to_world(xyz_to_rgb, Vector<double>{y + opponents_[1].values[i], y, y - opponents_[2].values[i]})));
    }

    /// The strengths of edges and of points.
    std::array<std::vector<float>, 2> features;

  private:
    static Channel blank(const Image& like) { return {like.width, like.height}; }
    static Vector<double> clipped(Vector<double> rgb) {
        return min(max(rgb, Vector<double>{}), Vector<double>{1, 1, 1});
    }

    void find_features() {
        constexpr double deviation = 0.5 * 0.082 * pixels_per_degree;
        const auto bell = [](double x) { return std::exp(-0.5 * square(x / deviation)); };
        const Taps smooth = taps_of(3 * deviation, bell);
        const std::array derivatives{
            taps_of(3 * deviation, [&](double x) { return -x * bell(x); }),
            taps_of(3 * deviation, [&](double x) { return (square(x / deviation) - 1) * bell(x); })};
        for (size_t k = 0; k < 2; ++k) {
            features[k] = convolved(opponents_[0], derivatives[k], smooth).values;
            std::ranges::transform(features[k], convolved(opponents_[0], smooth, derivatives[k]).values,
                                   features[k].begin(), [](float x, float y) { return sqrt(x * x + y * y); });
        }
    }

    /// By the contrast sensitivity of each channel: a Gaussian, or for blue against yellow the sum of two.
    void blur() {
        const auto blurred = [](const Channel& channel, double b) {
            const Taps taps = taps_of(3 * sqrt(0.02) / pi<double> * pixels_per_degree, [&](double x) {
                return std::exp(-square(pi<double> * x / pixels_per_degree) / b);
            });
            return convolved(channel, taps, taps);
        };
        opponents_[0] = blurred(opponents_[0], 0.0047);
        opponents_[1] = blurred(opponents_[1], 0.0053);
        const double wide = 34.1 * sqrt(0.04), narrow = 13.5 * sqrt(0.025);
        const auto share = static_cast<float>(narrow / (wide + narrow));
        std::ranges::transform(blurred(opponents_[2], 0.04).values, blurred(opponents_[2], 0.025).values,
                               opponents_[2].values.begin(), [&](float a, float b) { return mix(a, b, share); });
    }

    std::array<Channel, 3> opponents_;
};

/// Narkowicz's fit of the ACES curve.
Image exposed(Image image, double stops) {
    const double gain = 0.6 * std::exp2(stops);
    for (float& value : floats_of(image)) {
        const double x = max(value * gain, 0.0);
        value = static_cast<float>(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
    }
    return image;
}

}  // namespace

Image flip_ldr(const Image& test, const Image& reference) {
    const PerceptualImage a(test), b(reference);
    const double farthest = color_distance(hunt_lab({0, 1, 0}), hunt_lab({0, 0, 1}));
    std::vector<float> errors(pixel_count(test));
    tbb::parallel_for(size_t{0}, errors.size(), [&](size_t i) {
        constexpr double knee = 0.4, at_knee = 0.95;
        const double distance = color_distance(a.color(i), b.color(i)) / farthest;
        const double color =
            distance < knee ? distance * at_knee / knee : mix(at_knee, 1.0, (distance - knee) / (1 - knee));
        const double feature = max(abs(a.features[0][i] - b.features[0][i]), abs(a.features[1][i] - b.features[1][i]));
        errors[i] = static_cast<float>(std::pow(color, 1 - sqrt(feature / std::numbers::sqrt2)));
    });
    return {test.width, test.height, 1, std::move(errors)};
}

Image flip_hdr(const Image& test, const Image& reference) {
    std::vector<double> luminances;
    for (size_t i = 0; i < pixel_count(reference); ++i) {
        const float* rgb = &floats_of(reference)[3 * i];
        luminances.push_back(max(to_world(rgb_to_xyz, Vector<double>{rgb[0], rgb[1], rgb[2]}).y, 0x1p-23));
    }
    std::ranges::sort(luminances);
    // The exposures range from the one that maps the brightest pixel to 0.85 to the one that maps the median there.
    constexpr double shown_bright = 2.1188735;
    const double first = std::log2(shown_bright / luminances.back());
    const double last = std::log2(shown_bright / luminances[luminances.size() / 2]);
    const int count = max(2, static_cast<int>(std::ceil(last - first)));

    Image worst{test.width, test.height, 1, std::vector<float>(pixel_count(test))};
    for (int i = 0; i < count; ++i) {
        const double stops = mix(first, last, i / (count - 1.0));
        std::ranges::transform(floats_of(worst), floats_of(flip_ldr(exposed(test, stops), exposed(reference, stops))),
                               floats_of(worst).begin(), [](float a, float b) { return max(a, b); });
    }
    return worst;
}

}  // namespace glimt
