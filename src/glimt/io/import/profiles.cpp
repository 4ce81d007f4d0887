// IES profiles, shaped as UsdLux's ShapingAPI describes. Angles are in degrees from the nadir.

#include <glimt/base/files.h>
#include <glimt/io/ies.h>
#include <glimt/io/import/materials.h>
#include <glimt/io/import/profiles.h>
#include <glimt/light/intensity_map.h>
#include <glimt/math/angle.h>

namespace glimt::importer {
namespace {

/// The angle at which the file is sampled.
double scaled_angle(double degrees, double scale) {
    if (scale == 0) return degrees;
    return scale > 0 ? degrees / scale : 180 + (degrees - 180) / -scale;
}

/// A normalised profile has a mean of 1 over all directions, so that the light keeps its power.
double normalizing_factor(const std::shared_ptr<const Image>& candelas) {
    const double flux = integral_of_map(profile_of({.profile = candelas})).r;
    return flux > 0 ? 4 * pi<double> / flux : 1;
}

/// `factor` scales it.
Image shaped(const Image& candelas, double factor, const Json& profile) {
    const double scale = number_of(profile, "angle_scale", 0, -magnitude_limit);
    const double outer = number_of(profile, "outer", 180), inner = number_of(profile, "inner", 0, 0, outer);
    const auto& given = std::get<std::vector<float>>(candelas.values);
    const auto width = static_cast<size_t>(candelas.width), height = static_cast<size_t>(candelas.height);
    const double step = 180.0 / candelas.height;
    std::vector<float> values(given.size());
    for (size_t row = 0; row < height; ++row) {
        const double degrees = 180 - (static_cast<double>(row) + 0.5) * step, sampled = scaled_angle(degrees, scale);
        if (sampled < 0 || sampled > 180) continue;
        const size_t given_row = min(static_cast<size_t>((180 - sampled) / step), height - 1);
        // A rectangle or a disk shows less of its area from the side.
        const double cosine = profile.at("is_flat") == true ? max(sin_cos_degrees(degrees).cos, 0.0) : 1;
        const double weight = factor * cosine * smoothstep(0, outer - inner, outer - degrees);
        for (size_t column = 0; column < width; ++column)
            values[row * width + column] = static_cast<float>(weight * given[given_row * width + column]);
    }
    return {candelas.width, candelas.height, 1, std::move(values)};
}

std::shared_ptr<const Image> read_profile(const Reply& reply, const Json& profile, const Location& file,
                                          ModelFiles& files, SceneBuilder& builder) {
    const bool is_embedded = !profile.contains("file");
    FoundFile found{"an embedded IES profile"};
    if (!is_embedded) {
        found = files.find(std::string(reply.bytes(profile["file"])), file, "IES profile");
        if (found.failure) return builder.add_placeholder(*found.failure, grey(1.0f));
        builder.add_source(found.path);
    }
    try {
        const std::string text = is_embedded ? as_text(std::string(reply.bytes(profile.at("bytes"))), found.path)
                                             : read_text_file(found.path);
        const auto candelas = std::make_shared<const Image>(parse_ies(text, found.path.string()));
        const double factor = profile.at("is_normalized") == true ? normalizing_factor(candelas) : 1;
        return std::make_shared<const Image>(shaped(*candelas, factor, profile));
    } catch (const Error& error) {
        return builder.add_placeholder(failure_of(error, file), grey(1.0f));
    }
}

}  // namespace

std::vector<std::shared_ptr<const Image>> read_profiles(const Reply& reply, const Location& file, ModelFiles& files,
                                                        SceneBuilder& builder) {
    std::vector<std::shared_ptr<const Image>> maps;
    for (const Json& profile : reply.root.at("profiles"))
        maps.push_back(read_profile(reply, profile, file, files, builder));
    return maps;
}

}  // namespace glimt::importer
