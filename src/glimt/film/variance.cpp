#include <glimt/film/resolve.h>
#include <glimt/film/variance.h>

#include <tbb/parallel_for.h>

#include <bit>

namespace glimt {
namespace {

/// The size of the batch that follows the sample numbered `index`, or holds it.
uint32_t batch_size_at(uint32_t index) { return max(std::bit_floor(index) / 4, 1U); }

/// Of the last of `samples`, which may not have ended.
uint32_t last_batch_size(uint32_t samples) { return (samples - 1) % batch_size_at(samples - 1) + 1; }

double sum_of_squared_sizes(uint32_t samples) {
    double sum = 0;
    for (; samples > 0; samples -= last_batch_size(samples)) sum += square(1.0 * last_batch_size(samples));
    return sum;
}

VarianceEstimator::Moments with_last_batch(const VarianceEstimator::Moments& before, Rgb<double> color,
                                           uint32_t samples) {
    const Rgb<double> sum = color * samples, batch = sum - before.sum;
    return {sum, before.squares + batch * batch, before.weighted + batch * last_batch_size(samples)};
}

/// The cluster-robust estimate (Cochran 1977, "Sampling Techniques", chapter 9A), unbiased for independent samples.
Rgb<double> variance_of(const VarianceEstimator::Moments& moments, double samples, double squared_sizes) {
    if (samples < 2) return {};
    const auto channel = [&](double Rgb<double>::* c) {
        constexpr double rounding = 1e-13;
        const double mean = moments.sum.*c / samples;
        const double scatter = moments.squares.*c - mean * (2 * moments.weighted.*c - mean * squared_sizes);
        return scatter > rounding * moments.squares.*c ? scatter / (square(samples) - squared_sizes) : 0;
    };
    return {channel(&Rgb<double>::r), channel(&Rgb<double>::g), channel(&Rgb<double>::b)};
}

/// Calls `visit(pixel, mean, variance)` for each pixel that has samples, on many threads.
void for_each_estimate(const VarianceEstimator& estimator, const Film& film, int samples, auto visit) {
    tbb::parallel_for(tbb::blocked_range<uint32_t>(0, film.pixel_count), [&](const auto& range) {
        uint32_t known_count = 0;
        double squared_sizes = 0;
        for (uint32_t pixel = range.begin(); pixel != range.end(); ++pixel) {
            const uint32_t count = samples_of(film, pixel, samples);
            if (count == 0) continue;
            if (std::exchange(known_count, count) != count) squared_sizes = sum_of_squared_sizes(count);
            VarianceEstimator::Moments moments = estimator.pixels[pixel];
            if (!ends_batch(static_cast<int>(count)) || std::cmp_greater(count, samples)) {
                moments = with_last_batch(moments, color_of(film, pixel, samples), count);
            }
            visit(pixel, moments.sum * (1.0 / count), variance_of(moments, count, squared_sizes));
        }
    });
}

/// Each pixel's variance over its squared value.
std::vector<float> relative_variances(const VarianceEstimator& estimator, const Film& film, int samples,
                                      double darkest) {
    std::vector<float> relative(film.pixel_count);
    for_each_estimate(estimator, film, samples, [&](uint32_t pixel, Rgb<double> color, Rgb<double> variance) {
        if (mean(variance) == 0) return;
        relative[pixel] = static_cast<float>(mean(variance) / square(max(abs(mean(color)), darkest)));
    });
    return relative;
}

constexpr int stopping_block = 8;

/// Along one axis of a film that starts at `origin` in the frame: the first and the end of the five pixels around `at`,
/// shifted to lie within its block.
std::pair<int, int> window_around(int at, int origin, int size) {
    constexpr int side = 5;
    const int block = at - (origin + at) % stopping_block;
    const int low = max(block, 0), high = min(block + stopping_block, size);
    const int first = max(min(at - side / 2, high - side), low);
    return {first, min(first + side, high)};
}

}  // namespace

int batch_size_of(int sample) { return static_cast<int>(batch_size_at(sample)); }

int next_batch_end(int samples) {
    const int size = batch_size_of(samples);
    return (samples / size + 1) * size;
}

void end_batch(VarianceEstimator& estimator, const Film& film, int samples) {
    tbb::parallel_for(uint32_t{0}, film.pixel_count, [&](uint32_t pixel) {
        if (std::cmp_less(samples_of(film, pixel, samples), samples)) return;
        estimator.pixels[pixel] = with_last_batch(estimator.pixels[pixel], color_of(film, pixel, samples), samples);
    });
}

Image resolve_variance(const VarianceEstimator& estimator, const Film& film, int samples) {
    std::vector<float> values(size_t{3} * film.pixel_count);
    for_each_estimate(estimator, film, samples, [&](size_t pixel, Rgb<double> /*color*/, Rgb<double> variance) {
        const auto held = [](double value) { return static_cast<float>(min(value, 1e38)); };
        std::ranges::copy(std::array{held(variance.r), held(variance.g), held(variance.b)}, &values[3 * pixel]);
    });
    return {film.format.region.width, film.format.region.height, 3, std::move(values)};
}

Region with_whole_blocks(Region region, int frame_width, int frame_height) {
    const auto down = [](int at) { return at - at % stopping_block; };
    const int left = down(region.x), right = min(down(region.x + region.width + stopping_block - 1), frame_width);
    const int top = down(region.y), bottom = min(down(region.y + region.height + stopping_block - 1), frame_height);
    return {left, top, right - left, bottom - top};
}

void stop_converged_pixels(Film& film, const VarianceEstimator& estimator, int samples, double noise, double darkest) {
    constexpr int fewest_samples = 32;
    if (samples < fewest_samples) return;
    const std::vector<float> relative = relative_variances(estimator, film, samples, darkest);
    const Region& region = film.format.region;
    const int width = region.width, height = region.height;
    const auto mean_around = [&](int x, int y) {
        const auto [left, right] = window_around(x, region.x, width);
        const auto [top, bottom] = window_around(y, region.y, height);
        double sum = 0;
        for (int row = top; row < bottom; ++row) {
            for (int column = left; column < right; ++column) sum += relative[row * width + column];
        }
        return sum / ((right - left) * (bottom - top));
    };
    tbb::parallel_for(0, width * height, [&](int pixel) {
        if (film.stops[pixel] != Film::never || relative[pixel] > square(noise)) return;
        if (mean_around(pixel % width, pixel / width) <= square(noise)) film.stops[pixel] = samples;
    });
}

}  // namespace glimt
