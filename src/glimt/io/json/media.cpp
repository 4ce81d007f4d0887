#include <glimt/io/json/sections.h>
#include <glimt/io/vdb/black_body.h>
#include <glimt/io/vdb/vdb.h>
#include <glimt/math/elementary.h>
#include <glimt/scene/part_instance.h>

#include <fmt/core.h>

namespace glimt::json {
namespace {

Frame<double> read_grid_box(const Value& medium) {
    const Point<double> low = medium.point_or("min", {-1, -1, -1});
    const Vector<double> size = medium.point_or("max", {1, 1, 1}) - low;
    if (!(min(size.x, min(size.y, size.z)) > 0)) medium.fail(R"(needs a "max" above its "min" in x, y and z)");
    return {.origin = low, .axes = {{size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}}};
}

/// Lists of planes along z, of rows along y, of densities along x.
void read_listed_grid(const Value& density, const Frame<double>& box, Medium& medium) {
    const std::vector<Value> planes = density.items();
    const size_t rows = planes.empty() ? 0 : planes[0].items().size();
    const size_t columns = rows == 0 ? 0 : planes[0].items()[0].items().size();
    if (columns == 0) density.fail("is empty", "give a list of planes, each a list of rows of numbers");
    std::vector<float> values;
    for (const Value& plane : planes) {
        for (const Value& row : plane.items(rows, "rows")) {
            for (const Value& cell : row.items(columns))
                values.push_back(static_cast<float>(cell.number(non_negative)));
        }
    }
    const LatticeIndex size{static_cast<int>(columns), static_cast<int>(rows), static_cast<int>(planes.size())};
    set_grid(medium, dense_voxels(size, [&](size_t i) { return values[i]; }, box, density.location()), {}, size);
}

const Words grid_file_keys{"grid", "emission_grid", "temperature_grid", "temperature_scale", "temperature_offset"};

/// A black body's light grows with the fourth power of its temperature (Stefan and Boltzmann). It has a luminance of 1
/// at this one, that of a candle's flame.
constexpr double flame_kelvin = 1500;

void read_grid_file(const Value& value, const Value& file, Medium& medium, Context& context) {
    SceneBuilder& builder = context.builder;
    const std::optional<Value> flames = value.find("emission_grid"), heat = value.find("temperature_grid");
    std::vector<GridRequest> requests{{value.text_or("grid", "")}};
    const bool is_uniform = flames && flames->is_number();
    const auto uniform = static_cast<float>(is_uniform ? flames->number(non_negative) : 0);
    if (is_uniform && !heat) flames->fail(R"(may be a number only with a "temperature_grid")");
    if (flames && !is_uniform) requests.push_back({flames->text()});
    if (heat) requests.push_back({heat->text()});
    const double scale = value.number_or("temperature_scale", 1), offset = value.number_or("temperature_offset", 0);
    BlackBodyTable black_body(BlackBodyTable::Scale::Luminance);
    std::optional<double> hottest;  // Empty while nothing burns.
    const auto source = [&](float density, std::span<const float> inputs) {
        float amount = flames ? inputs.front() : density;
        if (is_uniform) amount = uniform;
        if (!heat || amount == 0) return grey(amount);
        const double kelvin = clamp(inputs.back() * scale + offset, 0.0, 1e6);
        hottest = max(hottest.value_or(0), kelvin);
        return black_body.color(kelvin) * (amount * static_cast<float>(square(square(kelvin / flame_kelvin))));
    };
    builder.add_source(file.path());
    if (const auto error = load_grid(medium, {file.path(), file.location(), requests, source}, context.warn)) {
        builder.scene.missing.push_back({failure_of(*error, file.location())});
    } else if (heat && hottest && (*hottest < 500 || *hottest > 1e5)) {
        context.warn({heat->location(),
                      fmt::format("the fire is {:.3g} K where it is hottest, and flames have 1,000 to 3,000", *hottest),
                      R"(give a "temperature_scale", which turns the grid's values into kelvin)"});
    }
}

/// A bare number is the scattering of white fog.
Medium read_medium(const Value& value, const Words& more_keys, Context& context) {
    if (!value.is_object()) return {.scattering = read_rgb(value, non_negative)};
    const std::optional<Value> file = value.find("file"), density = value.find("density");
    value.exclude("file", {"density", "min", "max", "top"});
    value.exclude("density", {"top"});
    if (!file && value.has_any(grid_file_keys)) value.fail(R"(names grids or their units, but has no "file")");
    value.allow_keys("a medium",
                     {"scattering", "absorption", "anisotropy", "emission", "density", "min", "max", "file"},
                     joined({grid_file_keys, more_keys}));
    const auto color = [&](std::string_view key, Rgb<float> fallback) {
        const std::optional<Value> found = value.find(key);
        return found ? read_rgb(*found, non_negative) : fallback;
    };
    const bool is_smoke = file && !value.has_any({"scattering", "absorption"});
    Medium medium{
        .absorption = color("absorption", is_smoke ? smoke_absorption : Rgb<float>{}),
        .scattering = color("scattering", is_smoke ? smoke_scattering : Rgb<float>{}),
        .anisotropy = static_cast<float>(value.number_or("anisotropy", 0, {-1, 1, true})),
        .emission = color("emission", grey(value.has_any({"emission_grid", "temperature_grid"}) ? 1.0f : 0.0f))};
    if (file && medium.absorption == Rgb<float>{} && medium.emission != Rgb<float>{})
        value.fail(R"(emits, but has no "absorption", which its light is in proportion to)",
                   R"(give an "absorption" above 0)");
    if (file) read_grid_file(value, *file, medium, context);
    if (density) read_listed_grid(*density, read_grid_box(value), medium);
    if (!density && value.has_any({"min", "max"}))
        value.fail(R"(has a "min" or "max", which place a "density" grid, but no such grid)");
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
    Medium medium = read_medium(value, {"top"}, context);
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
    if (const auto medium = material.find("medium"))
        return context.builder.add_medium(read_medium(*medium, {}, context));
    const std::optional<Value> tint = material.find("tint");
    if (!tint && material.find("tint_distance")) material.fail(R"(has a "tint_distance" but no "tint")");
    if (!tint) return std::nullopt;
    return context.builder.add_medium(
        tinted(read_rgb(*tint, fraction), material.number_or("tint_distance", 1, positive)));
}

}  // namespace glimt::json
