#include <glimt/base/text.h>
#include <glimt/io/pbrt/spectra.h>

#include <fmt/core.h>

#include <algorithm>

namespace glimt::pbrt {
namespace {

bool is_emission(const Parameter& parameter) {
    return parameter.name == "L" || parameter.name == "I" || parameter.name == "Le";
}

bool is_refractive_index(const Parameter& parameter) {
    return parameter.name.ends_with("eta") || parameter.name == "k" || parameter.name.ends_with(".k");
}

/// pbrt also names the curves of its film sensors.
bool is_sensor_curve(std::string_view name) {
    return (name.starts_with("canon_eos_") || name.starts_with("nikon_d") || name.starts_with("sony_ilce_")) &&
           name.find('.') == std::string_view::npos;
}

/// Piecewise linear. Outside the samples it is zero, except that a refractive index keeps its end value.
SpectralCurve sampled_spectrum(const Parameter& parameter) {
    std::vector<double> wavelengths, values;
    for (size_t i = 0; i < parameter.numbers.size(); i += 2) {
        if (i > 0 && parameter.numbers[i] <= wavelengths.back()) {
            throw Error(parameter.location,
                        fmt::format("the wavelengths of {} must rise, but {} follows {}", describe(parameter),
                                    parameter.numbers[i], wavelengths.back()),
                        "give pairs of a wavelength in nanometres and a value");
        }
        wavelengths.push_back(parameter.numbers[i]);
        values.push_back(check_range(parameter.numbers[i + 1], {}, parameter));
    }
    return [wavelengths, values, holds = is_refractive_index(parameter)](double wavelength) {
        const size_t next = std::ranges::upper_bound(wavelengths, wavelength) - wavelengths.begin();
        if (next == 0) return holds ? values.front() : 0;
        if (next == values.size()) return holds ? values.back() : 0;
        const double share = (wavelength - wavelengths[next - 1]) / (wavelengths[next] - wavelengths[next - 1]);
        return mix(values[next - 1], values[next], share);
    };
}

SpectralCurve blackbody_spectrum(const Parameter& parameter) {
    if (parameter.numbers.size() == 2) {
        throw Error(parameter.location, describe(parameter) + " takes one value, not 2", upgrade_advice);
    }
    check_single(parameter);
    return blackbody(check_range(parameter.numbers[0], {0, 1e9}, parameter));
}

void read_spectrum_file(Draft& draft, Parameter& parameter) {
    check_single(parameter);
    const std::string& name = parameter.strings[0];
    if (named_spectrum(name) || is_sensor_curve(name)) return;
    const std::filesystem::path& path = path_of(draft, name);
    if (std::error_code error; name.find_first_of("./") == std::string::npos && !exists(path, error)) {
        throw Error(parameter.location, quote(name) + " is neither a file nor one of pbrt's spectra",
                    suggest(name, spectrum_names()));
    }
    std::optional<std::vector<double>> numbers = read_number_file(draft, path, parameter.location);
    if (!numbers) return;
    parameter.numbers = *std::move(numbers);
    if (parameter.numbers.empty() || parameter.numbers.size() % 2 != 0) {
        throw Error(parameter.location,
                    fmt::format("{} must hold pairs of a wavelength and a value, but has {} numbers", quote(name),
                                parameter.numbers.size()));
    }
    parameter.strings.clear();
}

/// Converts to Rec. 709. Reflectances are adapted to its white point, and lights are not.
void convert_primaries(Parameter& parameter, const ColorSpace& space) {
    const ColorMatrix to_xyz =
        is_emission(parameter) ? xyz_from(space) : adaptation(space.white, d65_white) * xyz_from(space);
    for (const double value : parameter.numbers) check_range(value, not_negative, parameter);
    for (size_t i = 0; i < parameter.numbers.size(); i += 3) {
        const std::span rgb = std::span(parameter.numbers).subspan(i, 3);
        const auto [r, g, b] = at_least_black(to_rec709(to_world(to_xyz, Vector<double>{rgb[0], rgb[1], rgb[2]})));
        std::ranges::copy(std::array{r, g, b}, rgb.begin());
    }
}

/// Fresnel reflectance is nonlinear in the index, so each channel's k is solved to match it at normal incidence.
void fit_conductor(Parameter& eta, Parameter& k) {
    const SpectralCurve real = sampled_spectrum(eta), imaginary = sampled_spectrum(k);
    const Rgb<double> index = reflected_rgb(real);
    const Rgb<double> head_on = reflected_rgb([&](double wavelength) {
        const double n = abs(real(wavelength)), kappa = imaginary(wavelength);
        return 1 - 4 * n / (square(n + 1) + square(kappa));
    });
    eta.type = k.type = Type::Rgb;
    eta.numbers.clear();
    k.numbers.clear();
    for (const auto channel : {&Rgb<double>::r, &Rgb<double>::g, &Rgb<double>::b}) {
        const double reflectance = clamp(head_on.*channel, 0.0, 0.9999);
        const double least = (1 - sqrt(reflectance)) / (1 + sqrt(reflectance));  // The eta that does so with k = 0.
        const double n = clamp(index.*channel, max(least, 0.01), 1 / least);
        eta.numbers.push_back(n);
        k.numbers.push_back(sqrt(max(4 * n / (1 - reflectance) - square(n + 1), 0.0)));
    }
}

}  // namespace

const ColorSpace& find_color_space(const Statement& statement) {
    static constexpr ColorSpace p3{from_chromaticity(0.68, 0.32), from_chromaticity(0.265, 0.69),
                                   from_chromaticity(0.15, 0.06), d65_white};
    static constexpr ColorSpace rec2020{from_chromaticity(0.708, 0.292), from_chromaticity(0.17, 0.797),
                                        from_chromaticity(0.131, 0.046), d65_white};
    static constexpr ColorSpace aces{from_chromaticity(0.7347, 0.2653), from_chromaticity(0, 1),
                                     from_chromaticity(0.0001, -0.077), from_chromaticity(0.32168, 0.33767)};
    const std::string name = lower_case(statement.strings[0]);
    if (name == "srgb") return rec709;
    if (name == "dci-p3") return p3;
    if (name == "rec2020") return rec2020;
    if (name == "aces2065-1") return aces;
    throw Error(statement.location, "unknown colour space " + quote(statement.strings[0]),
                "use srgb, dci-p3, rec2020 or aces2065-1");
}

void prepare_colors(Draft& draft, Parameters& parameters, const ColorSpace& space) {
    Parameter *eta = nullptr, *k = nullptr;
    for (Parameter& parameter : parameters.all()) {
        if (parameter.type == Type::Rgb && &space != &rec709) convert_primaries(parameter, space);
        if (parameter.type != Type::Spectrum) continue;
        if (!parameter.strings.empty()) read_spectrum_file(draft, parameter);
        if (parameter.numbers.empty()) continue;
        if (parameter.name == "eta" || parameter.name == "conductor.eta") eta = &parameter;
        if (parameter.name == "k" || parameter.name == "conductor.k") k = &parameter;
    }
    if (eta != nullptr && k != nullptr) fit_conductor(*eta, *k);
}

std::optional<Rgb<float>> to_rgb(const Parameter& parameter, TaskQueue& tasks) {
    if (parameter.type == Type::Rgb) {
        check_single(parameter);
        const auto channel = [&](size_t i) { return check_range(parameter.numbers[i], not_negative, parameter); };
        return cast<float>(Rgb<double>{channel(0), channel(1), channel(2)});
    }
    if (!parameter.strings.empty()) {
        if (is_sensor_curve(parameter.strings[0]))
            tasks.warn(parameter.location, "a sensor's spectrum is not supported; the default is used");
        return named_spectrum(parameter.strings[0]);
    }
    const SpectralCurve spectrum =
        parameter.type == Type::Blackbody ? blackbody_spectrum(parameter) : sampled_spectrum(parameter);
    if (parameter.type == Type::Spectrum && !is_refractive_index(parameter) &&
        (parameter.numbers.size() == 2 || parameter.numbers.end()[-2] < 380 || parameter.numbers[0] > 780)) {
        tasks.warn(parameter.location, "the spectrum is black: it must span some of 380 to 780 nanometres");
    }
    if (!is_emission(parameter)) return cast<float>(at_least_black(reflected_rgb(spectrum)));
    const Xyz seen = xyz_of(spectrum);
    return seen.y > 0 ? scaled(cast<float>(at_least_black(to_rec709(seen / seen.y))), 1, parameter.location)
                      : Rgb<float>{};
}

std::optional<RefractiveIndex> to_refractive_index(const Parameter& parameter, TaskQueue& tasks) {
    constexpr Rgb<double> at{610, 550, 465};  // Those of the named glasses.
    const std::optional<Rgb<float>> color = to_rgb(parameter, tasks);
    if (!color) return std::nullopt;
    Rgb<double> indices = cast<double>(*color);
    if (parameter.type == Type::Spectrum && parameter.strings.empty()) {
        const SpectralCurve curve = sampled_spectrum(parameter);
        indices = {curve(at.r), curve(at.g), curve(at.b)};
    }
    check_range(indices.g, positive, parameter);
    const double spread = (indices.b - indices.r) / (cauchy_term(at.b) - cauchy_term(at.r));
    const double ior = max(indices.g - spread * cauchy_term(at.g), indices.g / 2);
    const double dispersion = ior != 1 ? clamp(20 * spread / (ior - 1), -dispersion_limit, dispersion_limit) : 0;
    return RefractiveIndex{static_cast<float>(ior), static_cast<float>(dispersion)};
}

Rgb<float> scaled(Rgb<float> color, double factor, const Location& at) {
    const Rgb<double> product = cast<double>(color) * factor;
    for (const double channel : {product.r, product.g, product.b}) {
        if (std::isnan(channel) || abs(channel) > magnitude_limit) {
            throw Error(at, fmt::format("the value is above the limit of {}", magnitude_limit));
        }
    }
    return cast<float>(product);
}

}  // namespace glimt::pbrt
