#include <glimt/film/develop.h>

#include <tbb/parallel_for.h>

namespace glimt {
namespace {

/// Converting 128 bits is a slow library call, which most sums do not need.
double to_double(Film::Fixed sum) {
    const auto low = static_cast<int64_t>(sum);
    return sum == low ? static_cast<double>(low) : static_cast<double>(sum);
}

double shadow_kept(const FilmFormat& format, uint32_t pixel) {
    if (!format.shadow_kept) return 1;
    const Region& region = format.region;
    const int row = static_cast<int>(pixel) / region.width, column = static_cast<int>(pixel) % region.width;
    return format.shadow_kept({region.x + column + 0.5, region.y + row + 0.5});
}

class PixelSums {
  public:
    PixelSums(const Film& film, uint32_t pixel, int samples)
        : film_(film), pixel_(pixel), with_negatives_(film.format.has_signs), count_(samples_of(film, pixel, samples)) {
        if (!film.format.has_signs) return;
        // With very few samples, the negative ones may be as many as the others. They are then left out.
        with_negatives_ = sum(Layer::Coverage).r > 0;
        count_ = sum(Layer::Coverage).r / Film::units_per_sample;
    }

    [[nodiscard]] Rgb<double> color() const {
        if (count_ == 0) return {};
        Rgb<double> light = sum(Layer::Light);
        if (film_.format.has_catchers) {
            const Rgb<double> lit = sum(Layer::Lit), open = sum(Layer::Open);
            light = light +
                    sum(Layer::Behind) * Rgb<double>{share(lit.r, open.r), share(lit.g, open.g), share(lit.b, open.b)};
        }
        return balanced(light / grey(film_.units_per_radiance * count_)) * film_.format.sensitivity;
    }

    [[nodiscard]] double alpha() const {
        const double shadow = max(1 - share(mean(sum(Layer::Lit)), mean(sum(Layer::Open))), 0.0);
        return cover(1 - shadow * shadow_kept(film_.format, pixel_));
    }

    /// Where only `unshadowed` of what lies behind a catcher shows.
    [[nodiscard]] double cover(double unshadowed) const {
        if (count_ == 0) return 0;
        const auto [all, missed, caught] = sum(Layer::Coverage);
        return clamp(1 - (missed + caught * unshadowed) / (count_ * Film::units_per_sample), 0.0, 1.0);
    }

    [[nodiscard]] Rgb<double> shares(Layer layer) const {
        return count_ == 0 ? Rgb<double>{} : sum(layer) / grey(count_ * Film::units_per_sample);
    }

  private:
    static double share(double lit, double open) { return open > 0 ? max(lit, 0.0) / open : 1; }

    /// In the film's units, less that of the negative samples.
    [[nodiscard]] Rgb<double> sum(Layer layer) const {
        if (!has(film_, layer)) return {};
        const size_t cell = start_of(film_, layer) + pixel_;
        Film::Cell total = film_.sums[cell];
        for (size_t c = 0; with_negatives_ && c < 3; ++c) total[c] -= film_.sums[cell + film_.pixel_count][c];
        return {to_double(total[0]), to_double(total[1]), to_double(total[2])};
    }

    [[nodiscard]] Rgb<double> balanced(Rgb<double> color) const {
        if (!film_.format.white_balance) return color;
        const auto [r, g, b] = to_world(*film_.format.white_balance, Vector<double>{color.r, color.g, color.b});
        return {r, g, b};
    }

    const Film& film_;
    uint32_t pixel_;
    bool with_negatives_;
    double count_;
};

/// An image of the first `channels` of what `read` makes of each pixel's sums.
Image image_of(const Film& film, int samples, int channels, auto read) {
    std::vector<float> values(static_cast<size_t>(channels) * film.pixel_count);
    tbb::parallel_for(uint32_t{0}, film.pixel_count, [&](uint32_t pixel) {
        const std::array<double, 4> all = read(PixelSums(film, pixel, samples));
        for (int c = 0; c < channels; ++c) values[size_t{pixel} * channels + c] = static_cast<float>(all[c]);
    });
    return {film.format.region.width, film.format.region.height, channels, std::move(values)};
}

}  // namespace

Image develop(const Film& film, int samples) {
    const bool has_alpha = film.format.has_alpha;
    return image_of(film, samples, has_alpha ? 4 : 3, [&](const PixelSums& sums) {
        const auto [r, g, b] = sums.color();
        return std::array{r, g, b, has_alpha ? sums.alpha() : 1};
    });
}

Rgb<double> color_of(const Film& film, uint32_t pixel, int samples) { return PixelSums(film, pixel, samples).color(); }

Image develop_shares(const Film& film, Layer layer, int samples) {
    return image_of(film, samples, 3, [&](const PixelSums& sums) {
        const auto [r, g, b] = sums.shares(layer);
        return std::array{r, g, b, 0.0};
    });
}

Image develop_matte(const Film& film, int samples) {
    return image_of(film, samples, 1, [](const PixelSums& sums) { return std::array<double, 4>{sums.cover(1)}; });
}

}  // namespace glimt
