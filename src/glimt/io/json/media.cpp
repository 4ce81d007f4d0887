#include <glimt/io/json/sections.h>
#include <glimt/math/elementary.h>
#include <glimt/scene/part_instance.h>

namespace glimt::json {
namespace {

/// Lists of planes along z, of rows along y, of densities along x.
std::shared_ptr<const DensityGrid> read_grid(const Value& density) {
    const std::vector<Value> planes = density.items();
    const size_t rows = planes.empty() ? 0 : planes[0].items().size();
    const size_t columns = rows == 0 ? 0 : planes[0].items()[0].items().size();
    if (columns == 0) density.fail("is empty", "give a list of planes, each a list of rows of numbers");
    DensityGrid grid{{static_cast<int>(columns), static_cast<int>(rows), static_cast<int>(planes.size())}, {}};
    for (const Value& plane : planes) {
        for (const Value& row : plane.items(rows, "rows")) {
            for (const Value& cell : row.items(columns))
                grid.values.push_back(static_cast<float>(cell.number(non_negative)));
        }
    }
    return std::make_shared<const DensityGrid>(std::move(grid));
}

Frame<double> read_grid_box(const Value& medium) {
    const Point<double> low = medium.point_or("min", {-1, -1, -1});
    const Vector<double> size = medium.point_or("max", {1, 1, 1}) - low;
    if (!(min(size.x, min(size.y, size.z)) > 0)) medium.fail(R"(needs a "max" above its "min" in x, y and z)");
    return {.origin = low, .axes = {{size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}}};
}

/// A bare number is the scattering of white fog.
Medium read_medium(const Value& value, const Words& more_keys) {
    if (!value.is_object()) return {.scattering = read_rgb(value, non_negative)};
    value.allow_keys("a medium", {"scattering", "absorption", "anisotropy", "emission", "density", "min", "max"},
                     more_keys);
    const auto color = [&](std::string_view key) {
        const std::optional<Value> found = value.find(key);
        return found ? read_rgb(*found, non_negative) : Rgb<float>{};
    };
    Medium medium{.absorption = color("absorption"),
                  .scattering = color("scattering"),
                  .anisotropy = static_cast<float>(value.number_or("anisotropy", 0, {-1, 1, true})),
                  .emission = color("emission")};
    if (const auto density = value.find("density")) {
        value.exclude("density", {"top"});
        medium.grid = read_grid(*density);
        medium.placement = read_grid_box(value);
    } else if (value.find("min") || value.find("max")) {
        value.fail(R"(has a "min" or "max", which place a "density" grid, but no such grid)");
    }
    return medium;
}

/// An absorbing medium whose transmittance is `tint` at `distance` (Beer's law).
Medium tinted(Rgb<float> tint, double distance) {
    const auto absorption = [&](double share) {
        return static_cast<float>(min(-logarithm(max(share, 1e-30)) / distance, magnitude_limit));
    };
    return {.absorption = {absorption(tint.r), absorption(tint.g), absorption(tint.b)}};
}

/// The default height of fog, since infinite fog would hide the sky: above every object, and at least a mean free path.
double usual_top(const Medium& medium, const Box<double>& bounds, Vector<double> up) {
    const double free_path = 1 / max(double{max_component(medium.absorption + medium.scattering)}, 1 / magnitude_limit);
    if (is_empty(bounds)) return free_path;
    return max(free_path, dot(as<Vector>(center(bounds)), up) + dot(diagonal(bounds), abs(up)) / 2);
}

}  // namespace

void cover_objects_with_fog(Scene& scene, const Box<double>& bounds) {
    Medium& fog = scene.media[scene.atmosphere.value_or(0)];
    const Vector<double> up = as<Vector>(fog.ceiling.value_or(Plane<double>{}).normal);
    fog.ceiling = Plane<double>{as<Normal>(up), usual_top(fog, bounds, up)};
}

void read_atmosphere(const Value& value, Context& context) {
    Medium medium = read_medium(value, {"top"});
    const std::optional<Value> top = value.is_object() ? value.find("top") : std::nullopt;
    const bool covers_objects = !medium.grid && !top;
    if (!medium.grid) medium.ceiling = Plane<double>{as<Normal>(context.world.up), top ? top->number() : 0};
    Scene& scene = context.builder.scene;
    scene.atmosphere = context.builder.add_medium(std::move(medium));
    if (covers_objects) cover_objects_with_fog(scene, quick_bounds(scene, place(scene)));
    if (context.outline != nullptr) context.outline->fog_covers_objects = covers_objects;
}

std::optional<uint32_t> read_interior_medium(const Value& material, Context& context) {
    material.exclude("medium", {"tint", "tint_distance"});
    if (const auto medium = material.find("medium")) return context.builder.add_medium(read_medium(*medium, {}));
    const std::optional<Value> tint = material.find("tint");
    if (!tint && material.find("tint_distance")) material.fail(R"(has a "tint_distance" but no "tint")");
    if (!tint) return std::nullopt;
    return context.builder.add_medium(
        tinted(read_rgb(*tint, fraction), material.number_or("tint_distance", 1, positive)));
}

}  // namespace glimt::json
