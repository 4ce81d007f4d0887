#include <cli/arguments.h>
#include <cli/commands/commands.h>
#include <cli/flags/flags.h>
#include <cli/flags/manual.h>
#include <glimt/base/error.h>
#include <glimt/base/text.h>

#include <map>

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of the callbacks that CLI11 keeps.
namespace glimt::cli {
namespace {

constexpr auto examples = R"(Examples:
  glimt scenes/cornell-box.json                      render to cornell-box.png
  glimt kitchen.pbrt --spp 512 -o k.exr -o k.png     more samples, two formats
  glimt chair.glb --transparent                      a model, framed and lit for you, cut out with its shadow
  glimt part.stl --up z --smooth 30 -o part.jpg      a CAD file, upright and with round surfaces
  glimt scene.json --spp 16 --denoise                a clean picture soon
  glimt scene.json --pass depth,normal,id -o x.exr   exact passes beside the colour
  glimt scene.json --time 28800 --checkpoint night   a long render that can be stopped and resumed
  glimt chair.glb --turntable 100 -o chair.####.png  once round it, loaded once
  glimt scene.json --scheduler tcp://head:8786       on a Dask cluster, to the same bits
  glimt scene.json --preview                         watch it in a browser while you edit
  glimt diff new.exr old.exr --max-error 1e-4        a regression test
  glimt info scene.json --json                       what a scene holds
  glimt pick scene.json 400 300                      what is seen at an image point
  echo 0 1 5 0 0 -1 | glimt trace scene.json         what a ray hits

Exit status: 0 done, 1 bad input or a failed check or write, 2 bad usage, 130 interrupted.)";

void add_coordinate(CLI::App& command, const std::string& name, double& target, const std::string& help) {
    const auto set = [=, &target](const std::string& text) { target = real_number(name, text); };
    command.add_option_function<std::string>(name, set, help)->required()->type_name("");
}

CLI::App& add_bare_command(CLI::App& app, Arguments& arguments, const std::string& name, const std::string& help,
                           ExitStatus (*run)(const Arguments&)) {
    CLI::App& command = *app.add_subcommand(name, help);
    command.callback([&arguments, run] { arguments.command = run; });
    command.option_defaults()->take_last();
    command.add_flag("--quiet", arguments.quiet, "No progress, but still warnings");
    command.add_flag("--strict", arguments.strict, "Warnings become errors");
    return command;
}

/// One that reads a scene.
CLI::App& add_command(CLI::App& app, Arguments& arguments, const std::string& name, const std::string& help,
                      ExitStatus (*run)(const Arguments&)) {
    CLI::App& command = add_bare_command(app, arguments, name, help, run);
    command
        .add_option("INPUT", arguments.input,
                    "A .json or .pbrt scene, or a model: glTF, USD, FBX, OBJ, STEP, zip and more")
        ->required()
        ->type_name("");
    if (run == render)
        add_output_flag(command, arguments, "A .png, .jpg, .tif, .exr, .pfm, .hdr or .mp4 to write; repeatable");
    add_table_flags(command, used_by::load | (run == render ? used_by::render : used_by::query), arguments);
    return command;
}

void add_image_commands(CLI::App& app, Arguments& arguments) {
    CLI::App& merger = add_bare_command(app, arguments, "merge", "Make the image of a job from its shards", merge);
    merger.add_option("SHARD", arguments.files, "All of them, in any order")->required()->take_all()->type_name("");
    add_output_flag(merger, arguments, "A .png, .jpg, .tif, .exr, .pfm or .hdr to write; repeatable")->required();
    add_table_flags(merger, used_by::merge, arguments);

    CLI::App& differ = add_bare_command(app, arguments, "diff", "Compare image A with the reference B", diff);
    differ.add_option("IMAGE", arguments.files, "A, then B")
        ->required()
        ->expected(2)
        ->multi_option_policy(CLI::MultiOptionPolicy::Throw)
        ->type_name("");
    add_value(differ, "--max-error", "E", "Exit with 1 if relMSE is above this",
              [&](const std::string& text) { arguments.max_error = real_number("--max-error", text, 0); });
    add_output_flag(differ, arguments, "Write a heat map of the perceived difference");
    add_table_flag(differ, option_named("threads"), arguments);
    differ.add_flag("--json", arguments.json, "Write JSON");
}

void add_info_options(CLI::App& command, Arguments& arguments) {
    command.add_flag("--json", arguments.json, "Write JSON, with each camera's matrices and the objects in its view");
    command.add_flag("--overlaps", arguments.overlaps, "List the pairs of objects whose boxes or spheres overlap");
    const CLI::callback_t set_nearest = [&](const CLI::results_t& words) {
        const auto read = [&](size_t i) { return real_number("--nearest", words.at(i)); };
        arguments.nearest = {read(0), read(1), read(2)};
        return true;
    };
    command.add_option("--nearest", set_nearest, "Find the nearest point of any surface")
        ->type_size(3)
        ->type_name("X Y Z");
}

void add_queries(CLI::App& app, Arguments& arguments) {
    CLI::App& rays =
        add_command(app, arguments, "trace", "Trace rays from standard input: ox oy oz dx dy dz [tmin tmax]", trace);
    rays.add_flag("--all", arguments.all_hits, "List every crossing of a surface, in order");
    CLI::App& pixel = add_command(app, arguments, "pick", "Trace the ray through an image point", pick);
    add_coordinate(pixel, "X", arguments.point.x, "Pixels from the left edge; the first centre is at 0.5");
    add_coordinate(pixel, "Y", arguments.point.y, "Pixels from the top edge");
    for (CLI::App* command : {&rays, &pixel}) {
        command->add_flag("--cull-backfaces", arguments.cull_backfaces, "Skip hits from behind");
    }
    CLI::App& point = add_command(app, arguments, "project", "Find where a point appears in the image", project);
    add_coordinate(point, "X", arguments.point.x, "The point, in the scene's axes and units");
    add_coordinate(point, "Y", arguments.point.y, "");
    add_coordinate(point, "Z", arguments.point.z, "");
}

void add_backend_choice(CLI::App& command, Arguments& arguments) {
    const auto note = [&](const char* flag, const char* help, bool& is_named) {
        command.get_option(flag)->description(help)->each(
            [&is_named](const std::string& word) { is_named = lower_case(word) != "auto"; });
    };
    note("--accel", "Try this accelerator alone", arguments.names_accelerator);
    note("--isa", "Try our BVH with this instruction set alone", arguments.names_isa);
}

void add_check_options(CLI::App& command, Arguments& arguments) {
    add_backend_choice(command, arguments);
    add_number(command, "--rays", arguments.rays, size_t{1}, size_t{10'000'000},
               "Rays of each kind (what takes a few seconds)");
    add_table_flag(command, option_named("seed"), arguments);
    command.add_flag("--json", arguments.json, "Write JSON");
    CLI::Option* fault = command.add_flag("--plant-fault", arguments.plant_fault,
                                          "Hide primitives from the accelerator, to see the check fail");
    CLI::Option* folder =
        command.add_option("--export", arguments.export_folder, "Write the mesh, rays and exact hits for a program");
    CLI::Option* answers =
        command.add_option("--answers", arguments.answers, "Grade its answers: t or miss, a line each");
    folder->type_name("DIR")->excludes(fault);
    answers->type_name("FILE")->excludes(fault, folder);
}

void add_bench_options(CLI::App& command, Arguments& arguments) {
    command.get_option("INPUT")->required(false);
    add_backend_choice(command, arguments);
    command.add_flag("--json", arguments.json, "Write JSON");
    CLI::Option* earlier =
        command.add_option("--compare", arguments.compare, "Give the ratios to an earlier run's JSON");
    add_value(command, "--max-slowdown", "F", "Exit with 1 if a figure is over F times worse, beyond its spread",
              [&](const std::string& text) { arguments.max_slowdown = real_number("--max-slowdown", text, 1); })
        ->needs(earlier->type_name("OLD.json"));
    add_number(command, "--rounds", arguments.rounds, 1, 1000, "Each figure is the best of this many (3)");
}

/// For a usage error. A stray word is most often a misspelt flag, or the input that follows a misspelt command.
std::string advice_for(const CLI::App& app, const std::string& first_word) {
    const std::vector<std::string> strays = app.remaining(true);
    if (strays.empty() || app.get_subcommands().empty()) return "see glimt --help, or glimt COMMAND --help";
    const CLI::App& command = *app.get_subcommands().front();
    std::string help = fmt::format("see glimt {} --help", command.get_name());
    const auto nearest = [&](const char* kind, std::string_view word, const auto& things) {
        std::vector<std::string> names(things.size());
        std::ranges::transform(things, names.begin(), [](const auto* thing) { return thing->get_name(); });
        const std::optional<std::string> guess = nearest_word(word, names);
        return guess ? fmt::format("the nearest {} is {}; {}", kind, *guess, help) : help;
    };
    const std::map<std::string, std::string> of_other_programs{
        {"--samples", "--spp"}, {"--width", "--size"}, {"--height", "--size"}, {"--resolution", "--size"}};
    const std::string stray = strays.front().substr(0, strays.front().find('='));
    if (stray.starts_with("--")) {
        const auto ours = of_other_programs.find(stray);
        return nearest("flag", ours != of_other_programs.end() ? ours->second : stray,
                       command.get_options(&CLI::Option::nonpositional));
    }
    const bool is_misspelt = first_word != command.get_name() && first_word.find_first_of(".-") == std::string::npos;
    if (is_misspelt) return nearest("command", first_word, app.get_subcommands({}));
    return command.get_name() == "render" ? help + "; it takes one input, and -o names an output" : help;
}

}  // namespace

std::variant<Arguments, ExitStatus> parse_arguments(std::span<const std::string> words) {
    Arguments arguments;
    CLI::App app("glimt renders scene files and models to images, by path tracing on the CPU.", "glimt");
    app.set_version_flag("--version", "glimt " GLIMT_VERSION);
    const auto add_text_flag = [&](const char* flag, std::string (*text_of)(const CLI::App&), const char* help) {
        app.add_flag_callback(flag, [&app, text_of] { throw CLI::CallForVersion(text_of(app), 0); }, help);
    };
    add_text_flag("--manual", manual_page_of, "Print the manual page, for man -l -");
    add_text_flag("--completion", completion_of, "Print the script that completes commands in bash");
    app.require_subcommand(1);
    app.failure_message([&](const CLI::App*, const CLI::Error& error) {
        const std::string fix = advice_for(app, words.size() > 1 ? words[1] : "");
        return to_string({.cause = error.what(), .fix = fix}, "error") + "\n";
    });

    add_render_flags(add_command(app, arguments, "render", "Render an image; `glimt INPUT` means the same", render),
                     arguments);
    add_info_options(add_command(app, arguments, "info", "Describe a scene", info), arguments);
    add_queries(app, arguments);
    add_image_commands(app, arguments);
    add_check_options(
        add_command(app, arguments, "check", "Grade the accelerators, or your own code, on hard rays", check),
        arguments);
    add_bench_options(add_command(app, arguments, "bench", "Time the accelerators and triangle tests", bench),
                      arguments);
    app.footer(examples);  // Last, or every command would inherit it.
    app.get_subcommand("render")->footer(examples);

    std::vector<std::string> last_first(words.rbegin(), words.rend() - 1);
    for (std::string& word : last_first) {  // CLI11 would take -.5 for a flag.
        if (word.starts_with("-.") && parse_number(word)) word.insert(1, "0");
    }
    if (last_first == std::vector<std::string>{"help"}) last_first = {"--help"};
    const auto is_named = [&](const CLI::App* command) { return command->check_name(last_first.back()); };
    if (!last_first.empty() && app.get_subcommands(is_named).empty() &&
        app.get_option_no_throw(last_first.back()) == nullptr) {
        last_first.emplace_back("render");
    }
    try {
        app.parse(last_first);
        if (arguments.command == render) check_output_kinds(arguments);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? ExitStatus::Done : ExitStatus::BadUsage;
    }
    return arguments;
}

}  // namespace glimt::cli
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
