#include <glimt/base/text.h>
#include <glimt/io/pbrt/kinds.h>

#include <fmt/core.h>

#include <algorithm>

namespace glimt::pbrt {
namespace {

/// The directive that messages name: "Material" for a named material too.
std::string_view noun_of(const Statement& statement) {
    constexpr std::string_view prefix = "MakeNamed";
    return std::string_view(statement.keyword).substr(statement.keyword.starts_with(prefix) ? prefix.size() : 0);
}

/// Every type of this directive that pbrt-v4 has.
const std::vector<std::string>& kinds_of(const Statement& statement) {
    static const std::map<std::string_view, std::vector<std::string>> kinds{
        {"AreaLightSource", {"diffuse"}},
        {"Camera", {"orthographic", "perspective", "realistic", "spherical"}},
        {"Film", {"gbuffer", "rgb", "spectral"}},
        {"Integrator",
         {"ambientocclusion", "bdpt", "function", "lightpath", "mlt", "path", "randomwalk", "simplepath",
          "simplevolpath", "sppm", "volpath"}},
        {"LightSource", {"distant", "goniometric", "infinite", "point", "projection", "spot"}},
        {"Material",
         {"coatedconductor", "coateddiffuse", "conductor", "dielectric", "diffuse", "diffusetransmission", "hair",
          "interface", "measured", "mix", "subsurface", "thindielectric"}},
        {"Medium", {"cloud", "homogeneous", "nanovdb", "rgbgrid", "uniformgrid"}},
        {"PixelFilter", {"box", "gaussian", "mitchell", "sinc", "triangle"}},
        {"Sampler", {"halton", "independent", "paddedsobol", "pmj02bn", "sobol", "stratified", "zsobol"}},
        {"Shape", {"bilinearmesh", "curve", "cylinder", "disk", "loopsubdiv", "plymesh", "sphere", "trianglemesh"}},
        {"Texture",
         {"bilerp", "checkerboard", "constant", "directionmix", "dots", "fbm", "imagemap", "marble", "mix", "ptex",
          "scale", "windy", "wrinkled"}},
    };
    return kinds.at(noun_of(statement));
}

}  // namespace

Error unknown_kind(const Statement& statement, const std::string& kind) {
    return {statement.location, fmt::format("pbrt-v4 has no {} {}", noun_of(statement), quote(kind)),
            fmt::format("{} ({})", suggest(kind, kinds_of(statement)), upgrade_advice)};
}

void substitute(Draft& draft, Statement& statement, const std::string& kind, std::string_view instead) {
    if (std::ranges::count(kinds_of(statement), kind) == 0) throw unknown_kind(statement, kind);
    draft.tasks.warn(statement.location,
                     fmt::format("{} {} is not supported; {}", noun_of(statement), quote(kind), instead));
    statement.parameters.ignore_all();
}

}  // namespace glimt::pbrt
