#include <glimt/base/text.h>
#include <glimt/image/colorimetry.h>
#include <glimt/io/pbrt/kinds.h>
#include <glimt/io/pbrt/medium.h>
#include <glimt/io/pbrt/presets.h>
#include <glimt/io/pbrt/spectra.h>
#include <glimt/io/pbrt/transforms.h>
#include <glimt/io/vdb/black_body.h>
#include <glimt/io/vdb/vdb.h>

#include <fmt/core.h>

namespace glimt::pbrt {
namespace {

class MediumReader {
  public:
    MediumReader(Draft& draft, Statement& statement, const Frame<double>& placement)
        : draft_(draft), statement_(statement), parameters_(statement.parameters), placement_(placement) {}

    Medium homogeneous() {
        Medium medium = substance();
        const Rgb<float> emission = color("Le", 0);
        medium.emission = scaled(emission, parameters_.number("Lescale", 1, not_negative), statement_.location);
        return medium;
    }

    Medium uniform_grid() {
        Medium medium = substance();
        const LatticeIndex size = grid_size();
        const std::span<const double> density = per_cell("density", Type::Float, size);
        if (density.empty()) throw Error(statement_.location, R"(a "uniformgrid" medium needs "float density")");
        EmissionField emission = grid_emission(medium, size);
        set_grid(medium, voxels(size, [&](size_t i) { return density[i]; }), std::move(emission), size);
        return medium;
    }

    /// Its file's failure is left in `failure`, since a medium that nothing has does not need it.
    Medium nano_vdb(std::optional<Message>& failure) {
        Medium medium = substance();
        GridFile file{
            path_of(draft_, file_name(statement_)),
            locate(statement_, "filename"),
            {{parameters_.text("gridname", "density")}, {parameters_.text("temperaturename", "temperature"), false}}};
        const auto strength = static_cast<float>(parameters_.number("Lescale", 1, not_negative));
        auto radiance = black_body();
        if (strength > 0)
            file.source = [&](float density, std::span<const float> heat) { return radiance(heat[0]) * density; };
        draft_.add_source(file.path);
        const Warn warn = [&](const Message& message) {
            draft_.tasks.warn(message.location, message.cause, message.fix);
        };
        if (const auto error = load_grid(medium, file, warn)) failure = failure_of(*error, file.at);
        if (!medium.grid->sources.empty()) medium.emission = grey(strength);
        medium.placement = placement_ * medium.placement;
        checked_inverse(medium.placement, statement_.location);
        return medium;
    }

    /// The density is each cell's mean extinction, and the colours are the means over the cells.
    Medium rgb_grid() {
        const LatticeIndex size = grid_size();
        const std::span<const double> absorption = per_cell("sigma_a", Type::Rgb, size);
        const std::span<const double> scattering = per_cell("sigma_s", Type::Rgb, size);
        const std::span<const double> emission = per_cell("Le", Type::Rgb, size);
        if (absorption.empty() && scattering.empty()) {
            throw Error(statement_.location, R"(an "rgbgrid" medium needs "rgb sigma_a" or "rgb sigma_s")");
        }
        const auto cell = [](std::span<const double> values, size_t i, double absent) {
            return values.empty() ? grey(absent) : Rgb<double>{values[i], values[i + 1], values[i + 2]};
        };
        std::vector<float> densities;
        Rgb<double> absorbed{}, scattered{}, emitted{};
        for (size_t i = 0; i < std::max(absorption.size(), scattering.size()); i += 3) {
            const Rgb<double> a = cell(absorption, i, 1), s = cell(scattering, i, 1);
            densities.push_back(static_cast<float>(mean(a + s)));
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
                         size, densities);
    }

    /// pbrt's cloud is noise that thins out upwards over a solid base. This is its mean at each height.
    Medium cloud() {
        constexpr int side = 32;
        constexpr std::array noise_quantiles{-0.23, -0.13, -0.07, -0.02, 0.02, 0.07, 0.13, 0.23};
        const double density = parameters_.number("density", 1, not_negative);
        const double bottom = parameters_.point("p0", {}).y, top = parameters_.point("p1", {1, 1, 1}).y;
        std::vector<float> densities;
        for (int row = 0; row < side * side; ++row) {
            const double y = mix(min(bottom, top), max(bottom, top), (row % side + 0.5) / side);
            double sum = 0;
            for (const double noise : noise_quantiles) {
                sum += min(clamp(4.5 * (1 - y) * density * noise, 0.0, 1.0) + max(1 - 2 * y, 0.0), 1.0);
            }
            densities.insert(densities.end(), side, static_cast<float>(sum / noise_quantiles.size()));
        }
        return with_grid(substance(), {side, side, side}, densities);
    }

    /// The coefficients and the phase function.
    Medium substance() {
        const std::string name = parameters_.text("preset");
        const std::optional<Preset> preset = find_preset(name);
        if (!preset && !name.empty()) {
            draft_.tasks.warn(locate(statement_, "preset"), "unknown preset " + quote(name) + "; it is ignored",
                              suggest(name, preset_names()));
        }
        const Rgb<float> absorption = preset ? cast<float>(preset->absorption) : color("sigma_a", 1);
        const Rgb<float> scattering = preset ? cast<float>(preset->scattering) : color("sigma_s", 1);
        const double scale = parameters_.number("scale", 1, not_negative);
        return {.absorption = scaled(absorption, scale, statement_.location),
                .scattering = scaled(scattering, scale, statement_.location),
                .anisotropy = anisotropy()};
    }

  private:
    Rgb<float> color(const char* name, float fallback) {
        const Parameter* given = parameters_.take(name, {Type::Rgb, Type::Spectrum, Type::Blackbody});
        return given != nullptr ? to_rgb(*given, draft_.tasks).value_or(grey(fallback)) : grey(fallback);
    }

    float anisotropy() {
        constexpr double sharpest = 0.99;  // pbrt's limit too.
        return static_cast<float>(clamp(parameters_.number("g", 0, {-1, 1}), -sharpest, sharpest));
    }

    LatticeIndex grid_size() {
        constexpr Range side{1, 1 << 20};
        return {parameters_.integer("nx", 1, side), parameters_.integer("ny", 1, side),
                parameters_.integer("nz", 1, side)};
    }

    /// The numbers of a parameter that is absent or has a value for each cell.
    std::span<const double> per_cell(const char* name, Type type, LatticeIndex size) {
        const Parameter* parameter = parameters_.take(name, {type});
        if (parameter == nullptr) return {};
        const auto [nx, ny, nz] = size;
        const size_t count = parameter->numbers.size() / facts_of(type).width;
        if (count != static_cast<size_t>(nx) * ny * nz) {
            throw Error(parameter->location, fmt::format("{} needs a value for each of {} x {} x {} cells, but has {}",
                                                         describe(*parameter), nx, ny, nz, count));
        }
        for (const double value : parameter->numbers) check_range(value, not_negative, *parameter);
        return parameter->numbers;
    }

    /// The radiance for a grid's temperature.
    std::function<Rgb<float>(float)> black_body() {
        const double offset = parameters_.number("temperatureoffset", parameters_.number("temperaturecutoff", 0));
        const double stretch = parameters_.number("temperaturescale", 1);
        return [=, table = BlackBodyTable(BlackBodyTable::Scale::Peak)](float temperature) mutable {
            return table.color((temperature - offset) * stretch);
        };
    }

    /// It sets the medium's `emission` too.
    EmissionField grid_emission(Medium& medium, LatticeIndex size) {
        const std::span<const double> scales = per_cell("Lescale", Type::Float, size);
        const std::span<const double> temperatures = per_cell("temperature", Type::Float, size);
        const std::function<Rgb<float>(float)> radiance = black_body();
        if (!temperatures.empty() && parameters_.find("Le") != nullptr) {
            throw Error(locate(statement_, "Le"), R"(a medium takes "Le" or "temperature", but not both)");
        }
        medium.emission = color("Le", temperatures.empty() ? 0 : 1);
        if (medium.emission == Rgb<float>{}) return {};
        // Without "Lescale" pbrt has a grid of one cell, which fades to a half at the faces along each axis.
        const auto scale_at = [&](size_t cell) {
            if (!scales.empty()) return scales[cell];
            double scale = 1;
            for (const int side : size)
                scale *= 1 - abs((static_cast<double>(std::exchange(cell, cell / side) % side) + 0.5) / side - 0.5);
            return scale;
        };
        EmissionField emission;
        emission.inputs.push_back(voxels(size, scale_at));
        if (!temperatures.empty()) emission.inputs.push_back(voxels(size, [&](size_t i) { return temperatures[i]; }));
        emission.source = [radiance](float density, std::span<const float> inputs) {
            return (inputs.size() > 1 ? radiance(inputs[1]) : grey(1.0f)) * (density * inputs[0]);
        };
        return emission;
    }

    Voxels voxels(LatticeIndex size, const std::function<double(size_t)>& value) {
        const Point<double> p0 = parameters_.point("p0", {}), p1 = parameters_.point("p1", {1, 1, 1});
        if (p0.x == p1.x || p0.y == p1.y || p0.z == p1.z) {
            throw Error(locate(statement_, "p1"), R"(the medium's box from "p0" to "p1" has no volume)");
        }
        const Frame<double> box = placement_ * Frame<double>{min(p0, p1), scaling(abs(p1 - p0))};
        checked_inverse(box, statement_.location);
        return dense_voxels(size, value, box, statement_.location);
    }

    Medium with_grid(Medium medium, LatticeIndex size, std::span<const float> densities) {
        set_grid(medium, voxels(size, [&](size_t i) { return densities[i]; }), {}, size);
        return medium;
    }

    Draft& draft_;
    Statement& statement_;
    Parameters& parameters_;
    const Frame<double>& placement_;
};

}  // namespace

Medium read_medium(Draft& draft, Statement& statement, const Frame<double>& placement,
                   std::optional<Message>& failure) {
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
    } else if (kind == "nanovdb") {
        medium = read.nano_vdb(failure);
    } else {
        throw unknown_kind(statement, kind);
    }
    medium.name = statement.strings[0];
    return medium;
}

}  // namespace glimt::pbrt
