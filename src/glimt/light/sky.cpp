// Single scattering in a round atmosphere, and higher orders as an isotropic source (Hillaire 2020, "A Scalable and
// Production Ready Sky and Atmosphere Rendering Technique"). Lengths are in kilometres.

#include <glimt/image/colorimetry.h>
#include <glimt/light/sky.h>
#include <glimt/math/angle.h>
#include <glimt/sampling/sphere_map.h>

#include <tbb/parallel_for.h>

namespace glimt {
namespace {

constexpr size_t band_count = 9;
constexpr double first_band = 400, band_step = 40;
constexpr double earth_radius = 6360, air_depth = 80, ground_albedo = 0.2, sun_degrees = 0.533;

/// A value for each of the wavelengths 400, 440 and so on.
using Bands = std::array<double, band_count>;

Bands for_bands(auto value_of) {
    Bands bands{};
    for (size_t i = 0; i < band_count; ++i) bands[i] = value_of(i);
    return bands;
}

double wavelength_of(size_t band) { return first_band + band_step * static_cast<double>(band); }

/// The colour of the light that is left of the sun's, where each band keeps that share.
Rgb<double> sunlight_times(const Bands& shares) {
    static const auto colors = [] {
        constexpr double kelvin = 5778, lux = 133'300;  // Above the atmosphere (Darula, Kittler and Gueymard 2005).
        const SpectralCurve sun = blackbody(kelvin);
        std::array<Rgb<double>, band_count> each{};
        for (size_t i = 0; i < band_count; ++i) {
            const auto own = [&](double wavelength) {
                const double inside = clamp(wavelength, first_band, wavelength_of(band_count - 1));
                return sun(wavelength) * max(1 - abs(inside - wavelength_of(i)) / band_step, 0.0);
            };
            each[i] = to_rec709(xyz_of(own)) * (lux / xyz_of(sun).y);
        }
        return each;
    }();
    Rgb<double> sum{};
    for (size_t i = 0; i < band_count; ++i) sum = sum + colors[i] * shares[i];
    return at_least_black(sum);
}

/// Coefficients at one height.
struct AirSample {
    Bands rayleigh, mie, extinction;
};

/// A ray from a height, by the cosine of its angle from the zenith.
struct AirRay {
    double height, cosine;

    [[nodiscard]] double radius_at(double t) const {
        return sqrt(square(start() + t * cosine) + t * t * (1 - square(cosine)));
    }
    [[nodiscard]] double start() const { return earth_radius + height; }
    [[nodiscard]] double half_chord_squared(double radius) const {
        return square(radius) - square(start()) * (1 - square(cosine));
    }
    [[nodiscard]] bool meets_ground() const { return cosine < 0 && half_chord_squared(earth_radius) > 0; }
    [[nodiscard]] double length() const {
        return max(-start() * cosine + (meets_ground() ? -sqrt(half_chord_squared(earth_radius))
                                                       : safe_sqrt(half_chord_squared(earth_radius + air_depth))),
                   0.0);
    }

    /// Calls `visit(t, step)` for steps that are shortest at its start.
    void march(int steps, auto visit) const {
        const double whole = length();
        for (int i = 0; i < steps; ++i)
            visit(whole * (i * i + i + 0.5) / (steps * steps), whole * (2 * i + 1) / (steps * steps));
    }
};

/// A function of a height and a cosine from the zenith. Its nodes are closest near the ground and the horizon.
class AirTable {
  public:
    AirTable(int heights, int cosines, auto value_for)
        : heights_(heights), cosines_(cosines), values_(static_cast<size_t>(heights) * cosines) {
        tbb::parallel_for(0, heights * cosines, [&](int i) {
            const int row = i / cosines;
            const double x = 2.0 * (i % cosines) / (cosines - 1) - 1;
            values_[i] = value_for(AirRay{air_depth * square(1.0 * row / (heights - 1)), x * abs(x)});
        });
    }

    [[nodiscard]] Bands at(AirRay ray) const {
        const double y = sqrt(clamp(ray.height / air_depth, 0.0, 1.0)) * (heights_ - 1);
        const double x = (copysign(sqrt(min(abs(ray.cosine), 1.0)), ray.cosine) + 1) / 2 * (cosines_ - 1);
        const int row = min(static_cast<int>(y), heights_ - 2), column = min(static_cast<int>(x), cosines_ - 2);
        const Bands *low = &values_[row * cosines_ + column], *high = low + cosines_;
        return for_bands([&](size_t i) {
            return mix(mix(low[0][i], low[1][i], x - column), mix(high[0][i], high[1][i], x - column), y - row);
        });
    }

  private:
    int heights_, cosines_;
    std::vector<Bands> values_;
};

class Atmosphere {
  public:
    explicit Atmosphere(double haze)
        : rayleigh_(for_bands([](size_t i) { return 0.097 * power(550 / wavelength_of(i), 4.06); })),
          aerosol_(for_bands([=](size_t i) { return haze * power(550 / wavelength_of(i), 1.3); })),
          transmittance_(32, 96, [this](AirRay ray) { return transmittance(ray); }) {
        higher_orders_.emplace(10, 24, [this](AirRay sun) { return higher_orders(sun); });
    }

    /// What is left of a ray that leaves the atmosphere.
    [[nodiscard]] Bands transmittance(AirRay ray) const {
        if (ray.meets_ground()) return {};
        Bands depth{};
        ray.march(48, [&](double t, double step) {
            const Bands extinction = air_at(ray.radius_at(t) - earth_radius).extinction;
            for (size_t i = 0; i < band_count; ++i) depth[i] += extinction[i] * step;
        });
        return for_bands([&](size_t i) { return exponential(-depth[i]); });
    }

    /// Under a sun of irradiance 1 in `sun`. y is up.
    [[nodiscard]] Bands radiance(Vector<double> way, Vector<double> sun) const {
        constexpr double g = 0.65;
        const double cosine = dot(way, sun), lobe = 1 + g * g - 2 * g * cosine;
        const double rayleigh = 3 / (16 * pi<double>)*(1 + square(cosine));
        // The aerosols' phase function is that of Cornette and Shanks (1992).
        return scattered(0, way, sun, {rayleigh, 2 * rayleigh * (1 - g * g) / ((2 + g * g) * lobe * sqrt(lobe))}).light;
    }

  private:
    struct Scattered {
        /// The radiance, and that for a source of 1 all round in place of the sun.
        Bands light{}, transfer{};
    };

    [[nodiscard]] AirSample air_at(double height) const {
        constexpr double air_height = 8.4, aerosol_height = 1.2, aerosol_albedo = 0.92, ozone_centimetres = 0.3;
        // Ozone's absorption for each centimetre, from Bird and Riordan (1986).
        constexpr Bands ozone{0, 0.002, 0.014, 0.048, 0.1, 0.12, 0.08, 0.038, 0.014};
        const double air = exponential(-height / air_height) / air_height,
                     aerosol = exponential(-height / aerosol_height) / aerosol_height;
        const double layer = ozone_centimetres * max(1 - abs(height - 25) / 15, 0.0) / 15;
        return {for_bands([&](size_t i) { return rayleigh_[i] * air; }),
                for_bands([&](size_t i) { return aerosol_[i] * aerosol * aerosol_albedo; }),
                for_bands([&](size_t i) { return rayleigh_[i] * air + aerosol_[i] * aerosol + ozone[i] * layer; })};
    }

    /// `phases` are those of the air and of the aerosols.
    [[nodiscard]] Scattered scattered(double height, Vector<double> way, Vector<double> sun,
                                      Vector2<double> phases) const {
        const AirRay ray{height, way.y};
        const auto sun_at = [&](double t) {
            return AirRay{ray.radius_at(t) - earth_radius,
                          (ray.start() * sun.y + t * dot(way, sun)) / ray.radius_at(t)};
        };
        Scattered sum;
        Bands left = for_bands([](size_t) { return 1.0; });
        ray.march(20, [&](double t, double step) {
            const AirRay to_sun = sun_at(t);
            const auto [rayleigh, mie, extinction] = air_at(to_sun.height);
            const Bands direct = transmittance_.at(to_sun),
                        more = higher_orders_ ? higher_orders_->at(to_sun) : Bands{};
            for (size_t i = 0; i < band_count; ++i) {
                const double passed = exponential(-extinction[i] * step),
                             weight = left[i] * (1 - passed) / extinction[i];
                sum.light[i] += weight * (direct[i] * (rayleigh[i] * phases.x + mie[i] * phases.y) +
                                          more[i] * (rayleigh[i] + mie[i]));
                sum.transfer[i] += weight * (rayleigh[i] + mie[i]);
                left[i] *= passed;
            }
        });
        if (!ray.meets_ground()) return sum;
        const AirRay to_sun = sun_at(ray.length());
        const Bands direct = transmittance_.at(to_sun);
        for (size_t i = 0; i < band_count; ++i) {
            sum.light[i] += left[i] * direct[i] * max(to_sun.cosine, 0.0) * ground_albedo / pi<double>;
            sum.transfer[i] += left[i] * ground_albedo;
        }
        return sum;
    }

    /// The mean radiance all round a point, of light that has been scattered at least once.
    [[nodiscard]] Bands higher_orders(AirRay sun) const {
        constexpr int rings = 16, sectors = 3;
        constexpr double isotropic = 0.25 / pi<double>;
        Scattered mean;
        for (int ring = 0; ring < rings; ++ring) {
            for (int sector = 0; sector < sectors; ++sector) {
                const double y = (2 * ring + 1.0) / rings - 1;
                const Vector2<double> level = on_circle(sqrt(1 - y * y), (sector + 0.5) / (2 * sectors));
                const auto [light, transfer] =
                    scattered(sun.height, {level.x, y, level.y}, {safe_sqrt(1 - square(sun.cosine)), sun.cosine, 0},
                              {isotropic, isotropic});
                for (size_t i = 0; i < band_count; ++i) {
                    mean.light[i] += light[i] / (rings * sectors);
                    mean.transfer[i] += transfer[i] / (rings * sectors);
                }
            }
        }
        return for_bands([&](size_t i) { return mean.light[i] / (1 - mean.transfer[i]); });
    }

    /// Optical depths straight up: Rayleigh's by Bodhaine et al. (1999), and the aerosols' by Ångström's law.
    Bands rayleigh_, aerosol_;
    AirTable transmittance_;
    std::optional<AirTable> higher_orders_;
};

}  // namespace

EnvironmentLight physical_sky(double elevation, double haze) {
    constexpr int width = 256, height = 256;
    const Atmosphere atmosphere(haze);
    const SinCos<double> angle = sin_cos_degrees(elevation);
    const Vector<double> sun{0, angle.sin, -angle.cos};
    const Rgb<double> sunlight = sunlight_times(atmosphere.transmittance({0, sun.y}));
    const auto way_of = [](int row, int column) {
        return latitude_longitude_direction(Vector2<double>{(column + 0.5) / width, (row + 0.5) / height});
    };
    std::vector<Rgb<double>> colors(size_t{width} * height);
    tbb::parallel_for(0, width / 2 * height / 2, [&](int i) {
        const int row = i / (width / 2), column = i % (width / 2);
        colors[row * width + column] = colors[row * width + width - 1 - column] =
            sunlight_times(atmosphere.radiance(way_of(row, column), sun));
    });
    Rgb<double> irradiance = sunlight * max(sun.y, 0.0);
    for (int i = 0; i < width * height / 2; ++i) {
        const Vector<double> way = way_of(i / width, i % width);
        irradiance = irradiance + colors[i] * (way.y * latitude_longitude_stretch(way) / (width * height));
    }
    std::fill(colors.begin() + width * height / 2, colors.end(), irradiance * (ground_albedo / pi<double>));
    std::vector<float> values;
    for (const Rgb<double> color : colors) {
        const auto [r, g, b] = cast<float>(color);
        values.insert(values.end(), {r, g, b});
    }
    return {.map = std::make_shared<const Image>(width, height, 3, std::move(values)),
            .sun = SunLight{-sun, cast<float>(sunlight), sun_degrees}};
}

}  // namespace glimt
