#include <cli/commands/commands.h>
#include <cli/input.h>
#include <glimt/base/text.h>
#include <glimt/inspect/description.h>

#include <fmt/core.h>

namespace glimt::cli {
namespace {

/// A line for each key; a list of named things shows its length and its first names.
void print_table(const Json& json) {
    constexpr size_t names_shown = 8;
    for (const auto& [key, value] : json.items()) {
        if (!value.is_array() || key == "overlaps") {
            fmt::print("{:<11}{}", key, to_line(value));
            continue;
        }
        std::string names;
        for (size_t i = 0; i < min(value.size(), names_shown); ++i) {
            names += (i == 0 ? ": " : ", ") + printable(value[i]["name"].get<std::string>());
        }
        fmt::print("{:<11}{}{}{}\n", key, value.size(), names, value.size() > names_shown ? ", ..." : "");
    }
}

}  // namespace

ExitStatus info(const Arguments& arguments) {
    const Scene scene = load_input(arguments);
    Json json = describe(scene);
    if (arguments.overlaps) json["overlaps"] = describe_overlaps(scene);
    if (arguments.nearest) json["nearest"] = describe_nearest(scene, *arguments.nearest);
    if (arguments.json) {
        fmt::print("{}", to_line(json));
    } else {
        print_table(json);
    }
    return ExitStatus::Done;
}

}  // namespace glimt::cli
