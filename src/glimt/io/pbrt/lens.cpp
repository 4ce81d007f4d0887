#include <glimt/io/pbrt/lens.h>

#include <fmt/core.h>

namespace glimt::pbrt {

std::optional<ThinLens> read_lens_system(Draft& draft, Statement& statement) {
    constexpr double millimetre = 1e-3;
    const double stop = statement.parameters.number("aperturediameter", 1, positive);
    // Its "aperture" is a file, or one of pbrt's own shapes.
    const std::string aperture = statement.parameters.text("aperture");
    if (aperture != "gaussian" && aperture != "square" && aperture != "pentagon" && aperture != "star") {
        if (auto failure = check_file(draft, aperture, locate(statement, "aperture")))
            draft.scene.missing.push_back({*std::move(failure)});
    }
    const std::string name = statement.parameters.text("lensfile");
    if (name.empty()) return std::nullopt;
    const std::vector<double> rows =
        read_number_file(draft, draft.folder / name, locate(statement, "lensfile")).value_or(std::vector<double>{});
    if (rows.size() % 4 != 0) {
        throw Error(locate(statement, "lensfile"),
                    fmt::format("a lens file takes numbers in groups of 4, but this has {}", rows.size()));
    }

    // Traces a paraxial ray from the front, entering parallel to the axis at height 1.
    double height = 1, slope = 0, index = 1, pupil = infinity<double>;
    for (size_t i = 0; i < rows.size(); i += 4) {
        const double radius = rows[i], thickness = rows[i + 1], next_index = rows[i + 2] > 0 ? rows[i + 2] : 1;
        const bool is_stop = radius == 0;
        pupil = min(pupil, (is_stop ? min(stop, rows[i + 3]) : rows[i + 3]) / 2 / abs(height));
        if (!is_stop) slope = (index * slope - height * (next_index - index) / radius) / next_index;
        index = next_index;
        height += slope * thickness;
    }
    const ThinLens lens{-millimetre / slope, pupil * millimetre};
    const auto is_sane = [](double size) { return size > 1e-9 && size < 1e3; };
    return is_sane(lens.focal_length) && is_sane(lens.radius) ? std::optional(lens) : std::nullopt;
}

}  // namespace glimt::pbrt
