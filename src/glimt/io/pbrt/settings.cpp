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
    const auto read = [&](const char* name, float& setting, Range range) {
        setting = static_cast<float>(statement.parameters.number(name, setting, range));
    };
    Filter& filter = draft.scene.image.filter = {};
    if (kind == "box") {
        filter = {Filter::Kind::Box, {0.5f, 0.5f}};
    } else if (kind == "triangle") {
        filter = {Filter::Kind::Tent, {2, 2}};
    } else if (kind == "gaussian") {
        read("sigma", filter.deviation, size);
    } else if (kind == "mitchell") {
        filter = {Filter::Kind::Mitchell, {2, 2}};
        read("B", filter.blur, {-2, 2});
        read("C", filter.ringing, {-2, 2});
    } else if (kind == "sinc") {
        filter = {Filter::Kind::Sinc, {4, 4}};
        read("tau", filter.window, {0.1, size.high});
    } else {
        substitute(draft, statement, kind, {}, {});
    }
    read("xradius", filter.radius.x, size);
    read("yradius", filter.radius.y, size);
}

void read_integrator(Draft& draft, Statement& statement) {
    Parameters& parameters = statement.parameters;
    draft.scene.image.max_depth =
        parameters.integer("maxdepth", default_settings.max_depth, {0, ImageSettings::depth_limit});
    parameters.ignore({"lightsampler"});
    parameters.allow("regularize", 0);
    const std::string& kind = statement.strings[0];
    draft.renders_media = kind.ends_with("volpath") || kind == "bdpt" || kind == "mlt";
    if (kind != "path" && kind != "volpath") {
        substitute(draft, statement, kind,
                   {"ambientocclusion", "bdpt", "function", "lightpath", "mlt", "randomwalk", "simplepath",
                    "simplevolpath", "sppm"},
                   draft.renders_media ? R"("volpath" is used)" : R"("path" is used)");
    }
}

}  // namespace glimt::pbrt
