#include <cli/commands/commands.h>
#include <cli/input.h>
#include <glimt/base/files.h>
#include <glimt/base/json.h>
#include <glimt/base/text.h>
#include <glimt/inspect/benchmark.h>
#include <glimt/session/prepared_scene.h>

#include <fmt/core.h>

namespace glimt::cli {
namespace {

/// A figure's key in JSON, and how a table shows it.
struct Column {
    const char* key;
    const char* heading;
    double unit;
};

constexpr std::array accelerator_columns{
    Column{"build_seconds", "build ms", 1e-3}, Column{"memory_bytes", "memory MB", 1e6},
    Column{"camera_rays_per_second", "camera Mray/s", 1e6}, Column{"bounce_rays_per_second", "bounce Mray/s", 1e6},
    Column{"shadow_rays_per_second", "shadow Mray/s", 1e6}};
constexpr std::array triangle_columns{Column{"tests_per_second", "Mtest/s", 1e6}, Column{"hit_share", "hits %", 1e-2}};

Json row_of(const std::string& name, std::span<const Column> columns, std::initializer_list<double> figures) {
    Json row{{"name", name}};
    for (size_t i = 0; i < columns.size(); ++i) row[columns[i].key] = std::data(figures)[i];
    return row;
}

Json measure(const Arguments& arguments) {
    const Scene scene =
        arguments.input.empty() ? PreparedScene({bench_scene()}).release(arguments) : load_input(arguments);
    const Renderer renderer(scene, arguments.execution);
    Json json{{"scene", arguments.input.empty() ? "built-in room" : arguments.input.string()},
              {"primitives", placed_count(renderer.compiled().primitives) - 1}};
    for (const AcceleratorTiming& timing : time_accelerators(renderer, arguments.rounds)) {
        const auto [camera, bounce, shadow] = timing.rays_per_second;
        json["accelerators"].push_back(
            row_of(name_of(timing.backend), accelerator_columns,
                   {timing.build_seconds, static_cast<double>(timing.bytes), camera, bounce, shadow}));
    }
    for (const TriangleTiming& timing : time_triangle_tests(arguments.rounds)) {
        json["triangle_tests"].push_back(
            row_of(timing.name, triangle_columns, {timing.tests_per_second, timing.hit_share}));
    }
    return json;
}

Json read_earlier_run(const std::filesystem::path& path) {
    // Copying a tree takes as much stack as it is deep.
    const auto is_shallow = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) { return depth < 8; };
    const Json json = Json::parse(read_text_file(path, IfEmpty::Accept), is_shallow, false);
    const auto has_rows = [&](const char* key) {
        return json.contains(key) && json[key].is_array() &&
               std::ranges::all_of(json[key], [](const Json& row) { return row.contains("name"); });
    };
    if (!has_rows("accelerators") || !has_rows("triangle_tests")) {
        throw Error(Location{path.string()}, "the file is not the result of a benchmark",
                    "make it with glimt bench --json");
    }
    return json;
}

/// Gives each row that both runs have the `ratios` of its figures, new over old.
void add_ratios(Json& rows, const Json& old_rows) {
    for (Json& row : rows) {
        const auto old =
            std::ranges::find_if(old_rows, [&](const Json& other) { return other["name"] == row["name"]; });
        if (old == old_rows.end()) continue;
        Json ratios = Json::object();
        for (const auto& [key, figure] : row.items()) {
            const Json before = old->value(key, Json{});
            if (figure.is_number() && before.is_number() && before > 0)
                ratios[key] = figure.get<double>() / before.get<double>();
        }
        row["ratios"] = ratios;
    }
}

void print_rows(const char* title, const Json& rows, std::span<const Column> columns) {
    fmt::print("\n{:<16}", title);
    for (const Column& column : columns) fmt::print("{:>17}", column.heading);
    for (const Json& row : rows) {
        fmt::print("\n{:<16}", row["name"].get<std::string>());
        for (const Column& column : columns) {
            const double figure = row[column.key].get<double>() / column.unit;
            const Json ratio = row.value("ratios", Json::object()).value(column.key, Json{});
            const std::string text = figure < 1000 ? fmt::format("{:.3g}", figure) : fmt::format("{:.0f}", figure);
            fmt::print("{:>17}", ratio.is_null() ? text : fmt::format("{} ({:.2f}x)", text, ratio.get<double>()));
        }
    }
    fmt::print("\n");
}

}  // namespace

ExitStatus bench(const Arguments& arguments) {
    const Json earlier = arguments.compare.empty() ? Json{} : read_earlier_run(arguments.compare);
    Json json = measure(arguments);
    if (!earlier.is_null()) {
        if (earlier.value("primitives", Json{}) != json["primitives"]) {
            warning_handler(arguments)(
                {.location = {arguments.compare.string()}, .cause = "that run was of another scene"});
        }
        for (const char* key : {"accelerators", "triangle_tests"}) add_ratios(json[key], earlier[key]);
    }
    if (arguments.json) {
        fmt::print("{}", to_line(json));
        return ExitStatus::Done;
    }
    fmt::print("{}: {} primitives. Rays on one thread; best of {} rounds.\n",
               printable(json["scene"].get<std::string>()), json["primitives"].get<size_t>(), arguments.rounds);
    print_rows("accelerator", json["accelerators"], accelerator_columns);
    print_rows("triangle test", json["triangle_tests"], triangle_columns);
    return ExitStatus::Done;
}

}  // namespace glimt::cli
