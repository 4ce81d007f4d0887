#include <glimt/io/pbrt/settings.h>

#include <fmt/core.h>

namespace glimt::pbrt {

void read_film(Draft& draft, Statement& statement) {
    Parameters& parameters = statement.parameters;
    constexpr Range side{1, ImageSettings::side_limit};
    draft.scene.image.width = parameters.integer("xresolution", default_settings.width, side);
    draft.scene.image.height = parameters.integer("yresolution", default_settings.height, side);
    // A scene may name its picture, but not choose the folder that is written to.
    const std::string name = parameters.text("filename");
    draft.scene.output_name = name.substr(name.find_last_of("/\\") + 1);

    parameters.ignore({"savefp16", "diagonal"});
    parameters.allow("iso", 100);
    parameters.allow("whitebalance", 0);
    if (parameters.text("sensor", "cie1931") != "cie1931") {
        draft.backlog.warn(locate(statement, "sensor"), R"(camera sensors are not supported; "cie1931" is used)");
    }
    const std::string& kind = statement.strings[0];
    if (kind != "rgb") substitute(draft, statement, kind, {"gbuffer", "spectral"}, R"("rgb" is used)");
}

void read_sampler(Draft& draft, Statement& statement) {
    Parameters& parameters = statement.parameters;
    constexpr Range count{1, ImageSettings::spp_limit};
    const std::string& kind = statement.strings[0];
    int64_t samples = parameters.integer("pixelsamples", kind == "independent" ? 4 : default_settings.spp, count);
    if (kind == "stratified") {
        samples = int64_t{parameters.integer("xsamples", 4, count)} * parameters.integer("ysamples", 4, count);
    }
    if (samples > ImageSettings::spp_limit) {
        throw Error(statement.location,
                    fmt::format("{} samples are above the limit of {}", samples, ImageSettings::spp_limit));
    }
    draft.scene.image.spp = static_cast<int>(samples);
    draft.scene.image.seed = static_cast<uint32_t>(parameters.integer("seed", 0));

    parameters.ignore({"randomization"});
    if (kind != "zsobol" && kind != "paddedsobol" && kind != "sobol") {
        substitute(draft, statement, kind, {"halton", "independent", "pmj02bn", "stratified"}, "Sobol points are used");
    }
}

void read_pixel_filter(Draft& draft, Statement& statement) {
    constexpr Range size{0.001, 64};
    const std::string& kind = statement.strings[0];
    Filter& filter = draft.scene.image.filter = {};
    if (kind == "box") {
        filter = {Filter::Kind::Box, 0.5f};
    } else if (kind == "triangle") {
        filter = {Filter::Kind::Tent, 2};
    } else if (kind == "gaussian") {
        filter.deviation = static_cast<float>(statement.parameters.number("sigma", filter.deviation, size));
    } else {
        substitute(draft, statement, kind, {"mitchell", "sinc"}, R"("gaussian" is used)");
        return;
    }
    const double x = statement.parameters.number("xradius", filter.radius, size);
    const double y = statement.parameters.number("yradius", filter.radius, size);
    if (x != y) draft.backlog.warn(statement.location, "unequal filter radii are not supported; their mean is used");
    filter.radius = static_cast<float>((x + y) / 2);
}

void read_integrator(Draft& draft, Statement& statement) {
    Parameters& parameters = statement.parameters;
    draft.scene.image.max_depth =
        parameters.integer("maxdepth", default_settings.max_depth, {0, ImageSettings::depth_limit});
    parameters.ignore({"lightsampler"});
    parameters.allow("regularize", 0);
    if (const std::string& kind = statement.strings[0]; kind != "path" && kind != "volpath") {
        substitute(draft, statement, kind,
                   {"ambientocclusion", "bdpt", "function", "lightpath", "mlt", "randomwalk", "simplepath",
                    "simplevolpath", "sppm"},
                   R"("path" is used)");
    }
}

}  // namespace glimt::pbrt
