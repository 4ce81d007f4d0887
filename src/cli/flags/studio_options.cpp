#include <cli/flags/options.h>
#include <glimt/image/css_color.h>
#include <glimt/image/finish.h>
#include <glimt/studio/studio.h>

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of the callbacks that CLI11 keeps.
namespace glimt::cli {
namespace {

Viewpoint viewpoint_of(const std::string& text) {
    for (const auto& [name, viewpoint] : named_viewpoints) {
        if (name == lower_case(text)) return viewpoint;
    }
    const std::vector<std::string> angles = comma_separated(text);
    if (angles.size() == 2)
        return {real_number("--view", angles[0], -360, 360), real_number("--view", angles[1], -90, 90)};
    throw CLI::ValidationError(
        "--view", quote(text) + " is not like 35,20, nor front, back, left, right, top, bottom or three-quarter");
}

Rgb<float> color_of(const std::string& text) {
    if (const auto color = parse_css_color(text)) return *color;
    const std::vector<std::string> channels = comma_separated(text);
    const auto channel = [&](size_t i) { return real_number("--background", channels[i], 0, 1); };
    if (channels.size() == 1 && parse_number(channels[0])) return grey(static_cast<float>(channel(0)));
    if (channels.size() == 3) return cast<float>(Rgb<double>{channel(0), channel(1), channel(2)});
    throw CLI::ValidationError("--background", quote(text) + " is not a colour like 0.2,0.4,1, '#80aaff' or white");
}

}  // namespace

void add_model_options(CLI::App& command, Arguments& arguments) {
    command.option_defaults()->group("Models");
    add_value(command, "--view", "AZIMUTH,ELEVATION", "Frame it from there (35,20), or from the front, top, left, ...",
              [&](const std::string& text) { arguments.view = viewpoint_of(text); })
        ->excludes("--camera");
    add_choice(command, "--up", arguments.up, Choices<Vector<double>>(named_axes.begin(), named_axes.end()),
               "The axis that is up (y)");
    ModelOptions& model = arguments.model;
    add_real(command, "--smooth", "DEGREES", model.smooth_degrees, 0, 180,
             "Give meshes that lack them normals, smooth below this crease angle");
    add_value(command, "--scene", "NAME", "One of a glTF file's scenes, by name or number",
              [&](const std::string& text) { model.scene = text; });
    add_value(command, "--variant", "NAME", "A variant of a glTF file's materials",
              [&](const std::string& text) { model.variant = text; });
    command.option_defaults()->group("Options");
}

void add_look_options(CLI::App& command, Arguments& arguments) {
    command.option_defaults()->group("Light and look");
    add_file(command, "--env", arguments.environment_file, "Light it with this environment map");
    add_real(command, "--env-rotate", "DEGREES", arguments.environment_degrees, -magnitude_limit, magnitude_limit,
             "Turn the environment about the up axis");
    add_real(command, "--env-strength", "FACTOR", arguments.environment_strength, 0, magnitude_limit,
             "Scale the environment's light");
    command.add_flag("--ignore-lights", arguments.ignore_lights, "Leave out a model's own lights, for the studio's");
    command.add_flag("--no-ground", arguments.no_ground, "Leave out the studio's ground and its shadow");
    add_value(command, "--background", "COLOUR", "Linear R,G,B, '#rrggbb' or a name; it does not change the light",
              [&](const std::string& text) { arguments.background = color_of(text); });
    command.add_flag("--transparent", arguments.transparent, "Give a PNG or EXR alpha, with the ground's shadow in it");
    add_tone_options(command, arguments);
    command.option_defaults()->group("Options");
}

void add_tone_options(CLI::App& command, Arguments& arguments) {
    Choices<ToneMap> tone_maps;
    for (const std::string_view name : tone_map_names)
        tone_maps.emplace_back(name, static_cast<ToneMap>(tone_maps.size()));
    add_choice(command, "--tonemap", arguments.tone_map, tone_maps, "Of a PNG or JPEG (none; neutral for a model)");
    add_value(command, "--exposure", "STOPS", "Brighten a PNG or JPEG (0; metered for a model with lights)",
              [&](const std::string& text) {
                  constexpr double limit = Finish::exposure_limit;
                  arguments.exposure = static_cast<float>(real_number("--exposure", text, -limit, limit));
              });
}

}  // namespace glimt::cli
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
