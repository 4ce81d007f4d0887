#include <glimt/base/text.h>
#include <glimt/io/pbrt/colorimetry.h>
#include <glimt/io/pbrt/kinds.h>
#include <glimt/io/pbrt/medium.h>
#include <glimt/io/pbrt/presets.h>
#include <glimt/io/pbrt/spectra.h>
#include <glimt/io/pbrt/transforms.h>

#include <fmt/core.h>

namespace glimt::pbrt {
namespace {

class MediumReader {
  public:
    MediumReader(Draft& draft, Statement& statement, const Frame<double>& placement)
        : draft_(draft), statement_(statement), parameters_(statement.parameters), placement_(placement) {}

    Medium homogeneous() {
        Medium medium = substance();
        medium.emission = scaled(colour("Le", 0), parameters_.number("Lescale", 1, not_negative), statement_.location);
        return medium;
    }

    Medium uniform_grid() {
        Medium medium = substance();
        DensityGrid grid = empty_grid();
        const std::span<const double> density = per_cell("density", Type::Float, grid);
        if (density.empty()) throw Error(statement_.location, R"(a "uniformgrid" medium needs "float density")");
        grid.values.assign(density.begin(), density.end());
        medium.emission = grid_emission(grid);
        return with_grid(std::move(medium), std::move(grid));
    }

    /// The density is each cell's mean extinction, and the colours are the means over the cells.
    Medium rgb_grid() {
        DensityGrid grid = empty_grid();
        const std::span<const double> absorption = per_cell("sigma_a", Type::Rgb, grid);
        const std::span<const double> scattering = per_cell("sigma_s", Type::Rgb, grid);
        const std::span<const double> emission = per_cell("Le", Type::Rgb, grid);
        if (absorption.empty() && scattering.empty()) {
            throw Error(statement_.location, R"(an "rgbgrid" medium needs "rgb sigma_a" or "rgb sigma_s")");
        }
        const auto cell = [](std::span<const double> values, size_t i, double absent) {
            return values.empty() ? grey(absent) : Rgb<double>{values[i], values[i + 1], values[i + 2]};
        };
        Rgb<double> absorbed{}, scattered{}, emitted{};
        for (size_t i = 0; i < std::max(absorption.size(), scattering.size()); i += 3) {
            const Rgb<double> a = cell(absorption, i, 1), s = cell(scattering, i, 1);
            grid.values.push_back(static_cast<float>(mean(a + s)));
            absorbed = absorbed + a;
            scattered = scattered + s;
            emitted = emitted + cell(emission, i, 0) * mean(a);
        }
        const auto share = [](Rgb<double> sum, double total) { return cast<float>(sum * (total > 0 ? 1 / total : 0)); };
        const double scale = parameters_.number("scale", 1, not_negative), total = mean(absorbed + scattered);
        // This is the only emission that pbrt does not normalise to a luminance of 1.
        const double le_scale = parameters_.number("Lescale", 1, not_negative) * flat_luminance;
        return with_grid({.absorption = scaled(share(absorbed, total), scale, statement_.location),
                          .scattering = scaled(share(scattered, total), scale, statement_.location),
                          .anisotropy = anisotropy(),
                          .emission = scaled(share(emitted, mean(absorbed)), le_scale, statement_.location)},
                         std::move(grid));
    }

    /// pbrt's cloud is noise that thins out upwards over a solid base. This is its mean at each height.
    Medium cloud() {
        constexpr int side = 32;
        constexpr std::array noise_quantiles{-0.23, -0.13, -0.07, -0.02, 0.02, 0.07, 0.13, 0.23};
        const double density = parameters_.number("density", 1, not_negative);
        const double bottom = parameters_.point("p0", {}).y, top = parameters_.point("p1", {1, 1, 1}).y;
        DensityGrid grid{{side, side, side}, {}};
        for (int row = 0; row < side * side; ++row) {
            const double y = mix(min(bottom, top), max(bottom, top), (row % side + 0.5) / side);
            double sum = 0;
            for (const double noise : noise_quantiles) {
                sum += min(clamp(4.5 * (1 - y) * density * noise, 0.0, 1.0) + max(1 - 2 * y, 0.0), 1.0);
            }
            grid.values.insert(grid.values.end(), side, static_cast<float>(sum / noise_quantiles.size()));
        }
        return with_grid(substance(), std::move(grid));
    }

    /// The coefficients and the phase function.
    Medium substance() {
        const std::string name = parameters_.text("preset");
        const std::optional<Preset> preset = find_preset(name);
        if (!preset && !name.empty()) {
            draft_.tasks.warn(locate(statement_, "preset"), "unknown preset " + quote(name) + "; it is ignored",
                              suggest(name, preset_names()));
        }
        const Rgb<float> absorption = preset ? cast<float>(preset->absorption) : colour("sigma_a", 1);
        const Rgb<float> scattering = preset ? cast<float>(preset->scattering) : colour("sigma_s", 1);
        const double scale = parameters_.number("scale", 1, not_negative);
        return {.absorption = scaled(absorption, scale, statement_.location),
                .scattering = scaled(scattering, scale, statement_.location),
                .anisotropy = anisotropy()};
    }

  private:
    Rgb<float> colour(const char* name, float fallback) {
        const Parameter* given = parameters_.take(name, {Type::Rgb, Type::Spectrum, Type::Blackbody});
        return given != nullptr ? to_rgb(*given, draft_.tasks).value_or(grey(fallback)) : grey(fallback);
    }

    float anisotropy() {
        constexpr double sharpest = 0.99;  // pbrt's limit too.
        return static_cast<float>(clamp(parameters_.number("g", 0, {-1, 1}), -sharpest, sharpest));
    }

    DensityGrid empty_grid() {
        constexpr Range side{1, 1 << 20};
        return {{parameters_.integer("nx", 1, side), parameters_.integer("ny", 1, side),
                 parameters_.integer("nz", 1, side)},
                {}};
    }

    /// The numbers of a parameter that is absent or has a value for each cell.
    std::span<const double> per_cell(const char* name, Type type, const DensityGrid& grid) {
        const Parameter* parameter = parameters_.take(name, {type});
        if (parameter == nullptr) return {};
        const auto [nx, ny, nz] = grid.size;
        const size_t count = parameter->numbers.size() / facts_of(type).width;
        if (count != static_cast<size_t>(nx) * ny * nz) {
            throw Error(parameter->location, fmt::format("{} needs a value for each of {} x {} x {} cells, but has {}",
                                                         describe(*parameter), nx, ny, nz, count));
        }
        for (const double value : parameter->numbers) check_range(value, not_negative, *parameter);
        return parameter->numbers;
    }

    /// Our media have uniform emission, so this is the mean of the cells' radiance, weighted by density.
    Rgb<float> grid_emission(const DensityGrid& grid) {
        const std::span<const double> scales = per_cell("Lescale", Type::Float, grid);
        const std::span<const double> temperatures = per_cell("temperature", Type::Float, grid);
        const double offset = parameters_.number("temperatureoffset", parameters_.number("temperaturecutoff", 0));
        const double stretch = parameters_.number("temperaturescale", 1);
        if (!temperatures.empty() && parameters_.find("Le") != nullptr) {
            throw Error(locate(statement_, "Le"), R"(a medium takes "Le" or "temperature", but not both)");
        }
        const Rgb<double> given = cast<double>(colour("Le", 0));
        if (temperatures.empty() && given == Rgb<double>{}) return {};
        draft_.tasks.warn(statement_.location, "emission that varies over a grid is not supported; its mean is used");

        std::map<double, Rgb<double>> by_temperature;
        const auto radiance = [&](size_t cell) {
            if (temperatures.empty()) return given;
            const double kelvin = 10 * floor(clamp((temperatures[cell] - offset) * stretch, 0.0, 1e6) / 10 + 0.5);
            const auto [entry, is_new] = by_temperature.try_emplace(kelvin);
            if (is_new) entry->second = within_gamut(to_rec709(xyz_of(blackbody(kelvin))));
            return entry->second;
        };
        // Without "Lescale" pbrt has a grid of one cell, which fades to a half at the faces along each axis.
        constexpr double mean_of_one_cell = 0.75 * 0.75 * 0.75;
        Rgb<double> sum{};
        double total = 0;
        for (size_t i = 0; i < grid.values.size(); ++i) {
            sum = sum + radiance(i) * (grid.values[i] * (scales.empty() ? mean_of_one_cell : scales[i]));
            total += grid.values[i];
        }
        return total > 0 ? scaled(cast<float>(sum * (1 / total)), 1, statement_.location) : Rgb<float>{};
    }

    Medium with_grid(Medium medium, DensityGrid grid) {
        const Point<double> p0 = parameters_.point("p0", {}), p1 = parameters_.point("p1", {1, 1, 1});
        if (p0.x == p1.x || p0.y == p1.y || p0.z == p1.z) {
            throw Error(locate(statement_, "p1"), R"(the medium's box from "p0" to "p1" has no volume)");
        }
        medium.placement = placement_ * Frame<double>{min(p0, p1), scaling(abs(p1 - p0))};
        checked_inverse(medium.placement, statement_.location);
        medium.grid = std::make_shared<DensityGrid>(std::move(grid));
        return medium;
    }

    Draft& draft_;
    Statement& statement_;
    Parameters& parameters_;
    const Frame<double>& placement_;
};

}  // namespace

Medium read_medium(Draft& draft, Statement& statement, const Frame<double>& placement) {
    const std::string kind = statement.parameters.text("type");
    if (kind.empty()) throw Error(statement.location, "MakeNamedMedium needs a \"string type\"");
    MediumReader read(draft, statement, placement);
    Medium medium;
    if (kind == "homogeneous") {
        medium = read.homogeneous();
    } else if (kind == "uniformgrid") {
        medium = read.uniform_grid();
    } else if (kind == "rgbgrid") {
        medium = read.rgb_grid();
        substitute(draft, statement, kind, "a grid of its mean colour is used");
    } else if (kind == "cloud") {
        medium = read.cloud();
        substitute(draft, statement, kind, "a smooth layer of its mean density is used");
    } else {
        medium = read.substance();
        substitute(draft, statement, kind, "a homogeneous medium is used");
    }
    medium.name = statement.strings[0];
    return medium;
}

}  // namespace glimt::pbrt
