#include <cli/flags/options.h>
#include <glimt/base/files.h>

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of the callbacks that CLI11 keeps.
namespace glimt::cli {
namespace {

void read_passes(std::set<Pass>& passes, const std::string& list) {
    for (const std::string& word : comma_separated(lower_case(list))) {
        if (add_passes(passes, word)) continue;
        throw CLI::ValidationError(
            "--pass", fmt::format("{} is not one of {} or all", quote(word), fmt::join(pass_names(), ", ")));
    }
}

Shard shard_named(const std::string& text) {
    const size_t slash = text.find('/');
    if (slash == std::string::npos) throw CLI::ValidationError("--shard", quote(text) + " is not like 2/8");
    const int count = whole_number("--shard", text.substr(slash + 1), 1, Shard::count_limit);
    return {whole_number("--shard", text.substr(0, slash), 1, count), count};
}

FrameRange frames_named(const std::string& text) {
    if (lower_case(text) == "all") return {};
    const size_t dash = text.find('-');
    if (dash == std::string::npos) return {0, whole_number("--frames", text, 1, Settings::frame_limit) - 1};
    const int first = whole_number("--frames", text.substr(0, dash), 0, Settings::frame_limit);
    return {first, whole_number("--frames", text.substr(dash + 1), first, Settings::frame_limit)};
}

}  // namespace

void add_output_options(CLI::App& command, Arguments& arguments) {
    command.add_option("-o,--output", arguments.outputs, "A .png, .jpg, .exr, .pfm or .hdr to write; repeatable")
        ->type_name("FILE")
        ->allow_extra_args(false)
        ->take_all();
    const auto set_passes = [&](const std::vector<std::string>& lists) {
        for (const std::string& list : lists) read_passes(arguments.passes, list);
    };
    command
        .add_option_function<std::vector<std::string>>(
            "--pass", set_passes, fmt::format("Also write {} or all", fmt::join(pass_names(), ", ")))
        ->type_name("A,B")
        ->allow_extra_args(false)
        ->take_all();
    command.add_flag("--denoise", arguments.denoise, "Denoise the colour with Open Image Denoise");
}

void add_job_options(CLI::App& command, Arguments& arguments) {
    command.option_defaults()->group("Long renders");
    CLI::Option* time = add_real(command, "--time", "SECONDS", arguments.seconds, Settings::tiny, Settings::time_limit,
                                 "Take as many samples as fit in this time, up to any --spp");
    CLI::Option* noise = add_real(command, "--noise", "E", arguments.noise, Settings::tiny, Settings::noise_limit,
                                  "Sample each pixel until its relative standard error is E, up to --spp (4096)");
    command.add_flag("--no-learning", arguments.no_learning,
                     "Trace plain paths, with no learned roulette or splitting");
    add_real(command, "--clamp", "LIMIT", arguments.clamp, Settings::tiny, magnitude_limit,
             "Scale brighter samples down to this; it loses light");
    CLI::Option* checkpoint =
        add_file(command, "--checkpoint", arguments.checkpoint, "Save there now and then; go on from it if it exists");
    add_real(command, "--checkpoint-every", "SECONDS", arguments.checkpoint_seconds, 0, Settings::time_limit,
             "How often (after 2 s at first, and later each minute)")
        ->needs(checkpoint);
    add_value(command, "--shard", "I/N", "Render part I of N into -o FILE.shard, for glimt merge",
              [&](const std::string& text) { arguments.shard = shard_named(text); })
        ->excludes(time, noise);
    command.option_defaults()->group("Options");
}

void add_moment_options(CLI::App& command, Arguments& arguments) {
    command.option_defaults()->group("Animation");
    add_real(command, "--at", "SECONDS", arguments.moment, -Settings::time_limit, Settings::time_limit,
             "The moment of an animated scene");
    add_value(command, "--animation", "NAME", "One of a glTF file's animations, by name or number",
              [&](const std::string& text) { arguments.model.animation = text; });
    add_number(command, "--turntable", arguments.turntable, 1, Settings::frame_limit,
               "Go once round the scene in N frames");
    add_real(command, "--fps", "N", arguments.frames_per_second, Settings::tiny, Settings::rate_limit,
             "Frames a second (24)");
    add_real(command, "--shutter", "SECONDS", arguments.shutter, 0, Settings::time_limit,
             "Blur the motion of this long after each moment (0)");
    command.option_defaults()->group("Options");
}

void add_sequence_options(CLI::App& command, Arguments& arguments) {
    command.option_defaults()->group("Animation");
    CLI::Option* frames = add_value(command, "--frames", "N|A-B|all",
                                    "Render N frames from 0, or frames A to B; #### in a file's name is the number",
                                    [&](const std::string& text) { arguments.frames = frames_named(text); })
                              ->excludes("--at");
    CLI::Option* cameras = command
                               .add_flag("--all-cameras", arguments.all_cameras,
                                         "Render each camera; {camera} in a file's name is its name")
                               ->excludes("--camera", "--view");
    command.add_flag("--skip-existing", arguments.skip_existing, "Leave out the pictures whose files are there");
    command.option_defaults()->group("Preview");
    CLI::Option* preview = command
                               .add_flag("--preview", arguments.preview,
                                         "Serve a live page on this machine, and start again when the scene is saved")
                               ->excludes(frames, cameras, "--shard", "--checkpoint", "--skip-existing");
    add_value(command, "--port", "N", "The page's port (any that is free)", [&](const std::string& text) {
        arguments.port = whole_number("--port", text, 0, 65535);
    })->needs(preview);
    command.option_defaults()->group("Options");
}

void add_cluster_options(CLI::App& command, Arguments& arguments) {
    command.option_defaults()->group("Clusters");
    CLI::Option* scheduler = add_value(command, "--scheduler", "ADDRESS", "Render on the Dask cluster at this address",
                                       [&](const std::string& text) { arguments.cluster = {.scheduler = text}; });
    CLI::Option* workers =
        add_value(command, "--workers", "N", "Start a local Dask cluster, with --threads in each worker",
                  [&](const std::string& text) {
                      arguments.cluster = {.workers = whole_number("--workers", text, 1, Settings::thread_limit)};
                  });
    for (CLI::Option* option : {scheduler, workers->excludes(scheduler)}) {
        option->excludes("--shard", "--checkpoint", "--preview", "--stats");
    }
    command.option_defaults()->group("Options");
}

void check_job_options(const Arguments& arguments) {
    const auto is_shard = [](const std::filesystem::path& path) { return extension_of(path) == ".shard"; };
    if (arguments.shard && !std::ranges::all_of(arguments.outputs, is_shard)) {
        throw CLI::ValidationError("--shard", "the output must be a .shard file, which glimt merge makes images of");
    }
    if (!arguments.shard && std::ranges::any_of(arguments.outputs, is_shard)) {
        throw CLI::ValidationError("-o", "a .shard file needs --shard I/N");
    }
}

}  // namespace glimt::cli
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
