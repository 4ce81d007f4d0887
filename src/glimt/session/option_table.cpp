#include <glimt/session/option_types.h>
#include <glimt/studio/studio.h>

namespace glimt {
namespace {

// The field that a pointer to a member names, in whichever part of the options has it.
template <class T>
auto& field_of(auto& options, T Options::* field) {
    return options.*field;
}
template <class T>
auto& field_of(auto& options, T Overrides::* field) {
    return options.overrides.*field;
}
template <class T>
auto& field_of(auto& options, T ModelOptions::* field) {
    return options.model.*field;
}
template <class T>
auto& field_of(auto& options, T Execution::* field) {
    return options.execution.*field;
}

using option_types::PresetChoices;

struct Table {
    std::vector<Option> rows;
    std::string group;

    template <Changes changes, class T>
    void add(const char* key, unsigned users, auto field, const option_types::Type<T>& type, std::string help) {
        const auto read = [=](Options& options, const json::Value& value) {
            if constexpr (std::is_same_v<T, std::set<Pass>>) {
                field_of(options, field).merge(type.read(value));  // These two flags may be repeated.
            } else if constexpr (std::is_same_v<T, PresetChoices>) {
                std::ranges::copy(type.read(value), std::back_inserter(field_of(options, field)));
            } else {
                field_of(options, field) = type.read(value);
            }
        };
        const auto recorded = [=](const Options& options) -> std::string {
            if constexpr (changes == Changes::Samples) return option_types::recorded(field_of(options, field));
            return {};
        };
        rows.push_back({key, type.syntax, changes, users, group, std::move(help), read, recorded});
    }
};

std::vector<Option> make_table() {
    using namespace option_types;
    using namespace used_by;
    using enum Changes;
    constexpr unsigned view = query | render, output = render | used_by::merge;
    constexpr double tiny = 1e-6, longest = 1e9;
    const Type<std::string> name{{"NAME"}, read_name_or_number};
    Table t;

    t.group = "Options";
    t.add<ImageSetting>("size", load | view, &Overrides::size, Type<std::array<int, 2>>{{"WxH", 'x'}, read_size},
                        "The image's size in pixels");
    t.add<Samples>("camera", view, &Overrides::camera, name, "Use this camera alone, by name or by number from 0");
    t.add<Output>("spp", render, &Options::spp, whole(1, ImageSettings::spp_limit), "Samples in every pixel (64)");
    t.add<ImageSetting>("seed", render, &Options::seed, Type<uint64_t>{{"N"}, read_seed},
                        "Picks the random numbers (0)");
    t.add<ImageSetting>("max_depth", render, &Options::max_depth, whole(0, ImageSettings::depth_limit),
                        "Most scatterings: 0 shows emitters alone, 1 adds direct light (no limit)");
    t.add<ImageSetting>("filter", render, &Overrides::filter, enumerator<Filter::Kind>(filter_names),
                        "Pixel filter (gaussian)");
    t.add<ImageSetting>("crop", render, &Overrides::crop, Type<Region>{{"X,Y,W,H", ','}, json::read_region},
                        "Write only this part of the frame, in pixels from the top left");
    t.add<Output>("passes", output, &Options::passes, Type<std::set<Pass>>{{"A,B", ','}, read_passes},
                  fmt::format("Also write {} or all", fmt::join(pass_names(), ", ")));
    t.add<Output>("no_color", render, &Options::no_color, toggle(),
                  "Make only the data passes, such as depth and id, for an .exr");
    t.add<Output>("bits", output, &Options::bits, Type<int>{{"8|16", ','}, read_bits},
                  "Of a PNG or TIFF; 16 also gives an EXR's light half floats (8)");
    t.add<Output>("color_space", output, &Options::primaries, enumerator<Primaries>(primaries_names),
                  "The primaries of an EXR, which its header records (rec709)");
    t.add<Output>("denoise", output, &Options::denoise, toggle(), "Denoise the colour with Open Image Denoise");
    t.add<Nothing>("allow_missing", render, &Options::allow_missing, toggle(),
                   "Render, with a warning, although a file that the picture needs is missing or unreadable");
    t.add<Nothing>("threads", view | used_by::merge, &Execution::threads, whole(1, Options::thread_limit),
                   "Threads to use (one for each core)");
    t.add<Nothing>("tile", render, &Execution::tile, whole(1, ImageSettings::side_limit), "Side of a tile in pixels");
    t.add<Nothing>("isa", view, &Execution::isa, auto_or(Execution{}.isa, every_isa), "Instruction set");
    t.add<Nothing>("accel", view, &Execution::accelerator, auto_or(Execution{}.accelerator, every_accelerator),
                   "What finds the hits");
    t.add<Nothing>("refit", render, &Options::refit, toggle(),
                   "After a change, refit the BVH however long the render: it starts sooner");

    t.group = "Models";
    t.add<Samples>("view", view, &Overrides::view, Type<Viewpoint>{{"AZIMUTH,ELEVATION", ','}, read_viewpoint},
                   "Frame it from there (35,20), or from the front, top, left, ...");
    t.add<Samples>("up", load, &Options::up, one_of<Vector<double>>({named_axes.begin(), named_axes.end()}),
                   "The axis that is up (y)");
    t.add<Samples>("smooth", load, &ModelOptions::smooth_degrees, real("DEGREES", {0, 180}),
                   "Give meshes that lack them normals, smooth below this crease angle");
    t.add<Samples>("scene", load, &ModelOptions::scene, name,
                   "One of a file's scenes or a zip's models, by name or number");
    t.add<Samples>("variant", load, &ModelOptions::variant, name, "A variant of a glTF file or of a USD stage");

    t.add<Samples>(
        "material", load | render, &Overrides::materials,
        Type<PresetChoices>{{"[OLD=]NAME"}, json::read_preset_choices},
        "Give the model, or its material OLD, a preset such as gold, a plastic of '#rrggbb', or NAME:#rrggbb");

    t.group = "Light and look";
    t.add<Samples>("studio", render, &Overrides::studio_look, enumerator<StudioLook>(studio_look_names),
                   "The studio's look, in addition to any lights of the model's own");
    t.add<Samples>("env", render, &Overrides::environment, Type<EnvironmentMap>{{"FILE"}, read_environment},
                   "Light it with this environment map");
    t.add<Samples>("env_rotate", render, &Overrides::environment_degrees, real("DEGREES"),
                   "Turn the environment about the up axis");
    t.add<Samples>("env_strength", render, &Overrides::environment_strength, real("FACTOR", json::non_negative),
                   "Scale the environment's light");
    t.add<Samples>("ignore_lights", render, &Overrides::ignore_lights, toggle(),
                   "Leave out a model's own lights, for the studio's");
    t.add<Samples>("fixed_light", render, &Overrides::fixed_light, toggle(),
                   "Keep a model's light in place under --view and --turntable, as a data set needs");
    t.add<Samples>("no_ground", render, &Overrides::no_ground, toggle(),
                   "Leave out the studio's ground and its shadow");
    t.add<ImageSetting>("background", render, &Overrides::background,
                        Type<Rgb<float>>{{"R,G,B|#RRGGBB|NAME", ','}, json::read_background},
                        "A linear or sRGB colour behind the scene; it gives no light");
    t.add<ImageSetting>("transparent", render, &Overrides::transparent, toggle(),
                        "Give a PNG, TIFF or EXR alpha, with the ground's shadow in it");
    t.add<Output>("tonemap", output, &Overrides::tone_map,
                  Type<std::string>{{"none|agx|aces|neutral|ocio"}, json::read_tone_map},
                  "Of a PNG, TIFF or JPEG (none; neutral for a model). ocio:DISPLAY/VIEW is a view of OpenColorIO's");
    t.add<Samples>("white_balance", render, &Overrides::white_balance, real("KELVIN", json::kelvin_range),
                   "Make light of this colour temperature white");
    t.add<Output>("exposure", output, &Overrides::exposure, Type<Exposure>{{"STOPS|auto", ','}, read_exposure},
                  "Brighten a PNG, TIFF or JPEG (0; auto for a model, and for lights in real units)");

    t.group = "Long renders";
    t.add<Output>("time", render, &Options::seconds, real("SECONDS", {tiny, longest}),
                  "Take as many samples as fit in this time, up to any --spp");
    t.add<Samples>("noise", render, &Options::noise, real("E", {tiny, 10}),
                   "Sample each pixel until its relative standard error is E, up to --spp (4096)");
    t.add<Samples>("no_learning", render, &Options::no_learning, toggle(),
                   "Trace plain paths, with no learned roulette, splitting or irradiance cache");
    t.add<Samples>("unbiased", render, &Options::unbiased, toggle(),
                   "Leave out photon merging and the irradiance cache, which blur light");
    t.add<ImageSetting>("clamp", render, &Overrides::clamp, real("LIMIT", {.low = tiny}),
                        "Scale brighter samples down to this; it loses light");
    t.add<Nothing>("checkpoint", render, &Options::checkpoint, Type<std::string>{{"FILE"}, read_path},
                   "Save there now and then; go on from it if it exists");
    t.add<Nothing>("checkpoint_every", render, &Options::checkpoint_seconds, real("SECONDS", {0, longest}),
                   "How often (after 2 s at first, and later each minute)");
    t.add<Samples>("shard", render, &Options::shard, Type<Shard>{{"I/N", '/'}, read_shard},
                   "Render part I of N into -o FILE.shard, for glimt merge");

    t.group = "Animation";
    t.add<ImageSetting>("at", view, &Overrides::moment, real("SECONDS", {-longest, longest}),
                        "The moment of an animated scene");
    t.add<ImageSetting>("frame", view, &Options::frame, whole(0, Options::frame_limit),
                        "The same, by a frame's number");
    t.add<Samples>("animation", load, &ModelOptions::animation, name,
                   "One of a glTF or FBX file's animations, by name or number");
    t.add<Samples>("turntable", view, &Overrides::turntable, whole(1, Options::frame_limit),
                   "Go once round the scene in N frames");
    t.add<Output>("fps", view, &Overrides::frames_per_second, real("N", {tiny, 1e6}), "Frames a second (24)");
    t.add<ImageSetting>("shutter", view, &Overrides::shutter, real("SECONDS", {0, longest}),
                        "Blur the motion of this long after each moment (0)");
    return std::move(t.rows);
}

}  // namespace

std::string Option::flag() const {
    if (key == "frame") return {};  // The command has --frames, for a batch.
    std::string flag = key == "passes" ? "--pass" : "--" + key;
    std::ranges::replace(flag, '_', '-');
    return flag;
}

std::span<const Option> option_table() {
    static const std::vector<Option> table = make_table();
    return table;
}

const Option& option_named(std::string_view key) {
    const auto found = std::ranges::find(option_table(), key, &Option::key);
    if (found == option_table().end()) throw std::out_of_range("no such option");
    return *found;
}

Options read_options(const json::Document& keywords, unsigned users) {
    const json::Value given(keywords);
    json::Words known;
    for (const Option& option : option_table()) {
        if ((option.users & users) != 0) known.push_back(option.key);
    }
    given.allow_keys("the options", known);
    Options options;
    for (const json::Value& value : given.members()) option_named(value.key()).read(options, value);
    for (const auto& [key, rival] : conflicting_options) given.exclude(key, {rival});
    for (const auto& [key, needed] : dependent_options) {
        if (const auto value = given.find(key); value && !given.find(needed)) value->fail("needs " + quote(needed));
    }
    return options;
}

Fingerprint fingerprint_of(const Options& options, unsigned users) {
    Fingerprint fingerprint;
    for (const Option& option : option_table()) {
        std::string value = (option.users & users) != 0 ? option.recorded(options) : "";
        if (!value.empty()) fingerprint[option.flag()] = std::move(value);
    }
    return fingerprint;
}

}  // namespace glimt
