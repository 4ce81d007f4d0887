#include <cli/commands/commands.h>
#include <cli/input.h>
#include <glimt/inspect/check.h>
#include <glimt/render/renderer.h>

#include <fmt/core.h>

#include <algorithm>

namespace glimt::cli {
namespace {

std::string outcome(std::optional<double> t) { return t ? fmt::format("t = {:.9g}", *t) : "no hit"; }

/// A comment, then the ray as `glimt trace` reads it.
void print_example(const CheckRow& row, const Disagreement& example) {
    const auto& [from, along] = example.ray;
    fmt::print("# {}, {}: {}, but brute force has {}\n", name_of(row.backend), row.ray_kind, outcome(example.found_t),
               outcome(example.oracle_t));
    fmt::print("{} {} {} {} {} {}{}\n", from.x, from.y, from.z, along.x, along.y, along.z,
               example.t_max < infinity<double> ? fmt::format(" 0 {}", example.t_max) : "");
}

}  // namespace

ExitStatus check(const Arguments& arguments) {
    const Scene scene = load_input(arguments);
    const Renderer renderer(scene, arguments.execution);
    const std::vector<CheckRow> rows = check_accelerators(renderer.compiled(), {arguments.rays, arguments.plant_fault});

    constexpr std::string_view columns = "{:<14}{:<15}{:>9}{:>9}{:>9}{:>12}{}\n";
    fmt::print(columns, "accelerator", "kind", "rays", "ties", "leaks", "false hits", "");
    for (const CheckRow& row : rows) {
        fmt::print(columns, name_of(row.backend), row.ray_kind, row.rays, row.ties, row.leaks, row.false_hits,
                   is_error(row) ? "  ERROR" : "");
    }
    const bool has_failed = std::ranges::any_of(rows, is_error);
    fmt::print("\n");
    for (const CheckRow& row : rows) {  // Our errors, or else one ray for each of Embree's.
        if (has_failed && !is_error(row)) continue;
        const size_t shown = has_failed ? row.examples.size() : min(row.examples.size(), 1);
        for (size_t i = 0; i < shown; ++i) print_example(row, row.examples[i]);
    }
    fmt::print("# {}\n",
               has_failed ? "FAILED: our BVH disagrees with brute force" : "passed: our BVH agrees with brute force");
    return has_failed ? ExitStatus::Failed : ExitStatus::Done;
}

}  // namespace glimt::cli
