#include <glimt/base/text.h>
#include <glimt/io/pbrt/spectra.h>

#include <fmt/core.h>

namespace glimt::pbrt {
namespace {

struct Metal {
    std::string_view symbol;
    Rgb<float> eta, k;
};

// The measured indices of luxpop.com, as tabulated in pbrt-v4 and in Mitsuba 3's data/ior. Fresnel reflectance is far
// from linear in the index, so the indices were not averaged. Instead, the reflectance at every nanometre from 360 to
// 830 was converted to Rec. 709 (D65, CIE 1931 observer) at 64 cosine-weighted angles, and each channel's eta and k
// were fitted to that by least squares. They miss by 0.005 at most, but for gold's red: that is 1.02 head on, outside
// the gamut, and no index reflects more than 1.
constexpr std::array<Metal, 6> metals{{
    {"Ag", {0.129f, 0.125f, 0.151f}, {4.109f, 3.351f, 2.413f}},
    {"Al", {1.428f, 0.929f, 0.591f}, {7.737f, 6.606f, 5.365f}},
    {"Au", {0.010f, 0.406f, 1.572f}, {16.381f, 2.347f, 1.720f}},
    {"Cu", {0.168f, 0.976f, 1.211f}, {3.630f, 2.621f, 2.366f}},
    {"MgO", {1.734f, 1.741f, 1.754f}, {0, 0, 0}},
    {"TiO2", {2.860f, 2.957f, 3.186f}, {0, 0, 0}},
}};

}  // namespace

std::optional<Rgb<float>> named_spectrum(std::string_view name) {
    if (name == "stdillum-D65") return grey(1.0f);
    for (const Metal& metal : metals) {
        if (name == fmt::format("metal-{}-eta", metal.symbol)) return metal.eta;
        if (name == fmt::format("metal-{}-k", metal.symbol)) return metal.k;
    }
    return std::nullopt;
}

std::optional<Rgb<float>> to_rgb(const Parameter& parameter, Backlog& backlog) {
    std::string kind = parameter.type == Type::Blackbody ? "a blackbody spectrum" : "a sampled spectrum";
    if (parameter.type == Type::Rgb) {
        check_single(parameter);
        const auto channel = [&](size_t i) { return check_range(parameter.numbers[i], not_negative, parameter); };
        return cast<float>(Rgb<double>{channel(0), channel(1), channel(2)});
    }
    if (!parameter.strings.empty()) {
        check_single(parameter);
        if (const auto colour = named_spectrum(parameter.strings[0])) return colour;
        kind = "the spectrum " + quote(parameter.strings[0]);
    }
    backlog.warn(parameter.location,
                 fmt::format("{} is not supported; the default of {} is used", kind, quote(parameter.name)));
    return std::nullopt;
}

Rgb<float> scaled(Rgb<float> colour, double factor, const Location& at) {
    const Rgb<double> product = cast<double>(colour) * factor;
    for (const double channel : {product.r, product.g, product.b}) {
        if (std::isnan(channel) || abs(channel) > magnitude_limit) {
            throw Error(at, fmt::format("the value is above the limit of {}", magnitude_limit));
        }
    }
    return cast<float>(product);
}

}  // namespace glimt::pbrt
