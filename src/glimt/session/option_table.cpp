#include <glimt/io/json/sections.h>
#include <glimt/session/option_table.h>
#include <glimt/studio/studio.h>

#include <tbb/info.h>

namespace glimt {
namespace {

using json::Value;

/// Reads the keys that are there, and remembers which it knows.
class OptionReader {
  public:
    explicit OptionReader(const json::Document& document) : options_(document) {}

    void read(const char* key, auto& target, const auto& convert) {
        known_.emplace_back(key);
        if (const auto value = options_.find(key)) target = std::invoke(convert, *value);
    }
    void flag(const char* key, bool& target) { read(key, target, &Value::boolean); }
    void whole(const char* key, auto& target, int least, int most) {
        read(key, target, [&](const Value& value) { return static_cast<int>(value.integer(least, most)); });
    }
    void real(const char* key, std::optional<double>& target, json::Range range = {}) {
        read(key, target, [&](const Value& value) { return value.number(range); });
    }

    /// Refuses the keys that have not been asked for.
    void finish() const { options_.allow_keys("the options", known_); }

  private:
    Value options_;
    json::Words known_;
};

/// The one of `choices` whose name the value is.
auto chosen(const Value& value, const auto& choices, auto name_of_choice) {
    json::Words names;
    names.reserve(std::size(choices));
    for (const auto& choice : choices) names.emplace_back(name_of_choice(choice));
    return choices[value.choice<size_t>(value.key(), names)];
}

auto chosen_by_name(const Value& value, const auto& pairs) {
    return chosen(value, pairs, [](const auto& pair) { return pair.first; }).second;
}

template <class T, size_t count>
T auto_or_chosen(const Value& value, T usual, const std::array<T, count>& choices) {
    return value.text() == "auto" ? usual : chosen(value, choices, [](T choice) { return name_of(choice); });
}

std::array<int, 2> read_size(const Value& size) {
    const std::vector<Value> sides = size.items(2);
    const auto side = [&](size_t i) { return static_cast<int>(sides[i].integer(1, ImageSettings::side_limit)); };
    return {side(0), side(1)};
}

Viewpoint read_viewpoint(const Value& view) {
    if (view.is_text()) return chosen_by_name(view, named_viewpoints);
    const std::vector<Value> angles = view.items(2);
    return {angles[0].number({-360, 360}), angles[1].number({-90, 90})};
}

std::set<Pass> read_passes(const Value& list) {
    std::set<Pass> passes;
    for (const Value& item : list.is_text() ? std::vector{list} : list.items()) {
        add_passes(passes, item.one_of("pass", json::joined({pass_names(), {"all"}})));
    }
    return passes;
}

void read_staging(OptionReader& reader, Staging& staging, const MapReader& read_map, bool allow_missing) {
    reader.read("camera", staging.camera, &Value::text);
    reader.read("view", staging.view, read_viewpoint);
    reader.read("size", staging.size, read_size);
    reader.read("crop", staging.crop, json::read_region);
    reader.read("filter", staging.filter, [](const Value& name) { return json::read_filter(name).kind; });
    reader.read("env", staging.environment, [&](const Value& map) {
        SceneBuilder unused;
        return map.is_text() ? read_map(map.path(), allow_missing) : map.image(unused);
    });
    reader.real("env_rotate", staging.environment_degrees);
    reader.real("env_strength", staging.environment_strength, json::non_negative);
    reader.flag("no_ground", staging.no_ground);
    reader.flag("ignore_lights", staging.ignore_lights);
    reader.read("background", staging.background, json::read_background);
    reader.flag("transparent", staging.transparent);
    reader.real("clamp", staging.clamp, {.low = Settings::tiny});
    reader.read("tonemap", staging.tone_map, json::read_tone_map);
    reader.read("exposure", staging.exposure, [](const Value& stops) {
        return static_cast<float>(stops.number({-Finish::exposure_limit, Finish::exposure_limit}));
    });
    reader.real("at", staging.moment, {-Settings::time_limit, Settings::time_limit});
    reader.real("shutter", staging.shutter, {0, Settings::time_limit});
    reader.real("fps", staging.frames_per_second, {Settings::tiny, Settings::rate_limit});
    reader.whole("turntable", staging.turntable, 1, Settings::frame_limit);
}

void read_sampling(OptionReader& reader, Sampling& sampling) {
    reader.whole("spp", sampling.spp, 1, ImageSettings::spp_limit);
    reader.whole("max_depth", sampling.max_depth, 0, ImageSettings::depth_limit);
    reader.read("seed", sampling.seed, json::read_seed);
    reader.read("passes", sampling.passes, read_passes);
    reader.flag("denoise", sampling.denoise);
    reader.flag("no_learning", sampling.no_learning);
    reader.real("time", sampling.seconds, {Settings::tiny, Settings::time_limit});
    reader.real("noise", sampling.noise, {Settings::tiny, Settings::noise_limit});
}

void read_execution(OptionReader& reader, Execution& execution) {
    reader.whole("threads", execution.threads, 1, Settings::thread_limit);
    reader.whole("tile", execution.tile, 1, ImageSettings::side_limit);
    reader.read("isa", execution.isa,
                [](const Value& name) { return auto_or_chosen(name, Execution{}.isa, every_isa); });
    reader.read("accel", execution.accelerator,
                [](const Value& name) { return auto_or_chosen(name, Execution{}.accelerator, every_accelerator); });
    // The pool of threads is the host program's, and has one for each core.
    execution.threads = min(execution.threads, tbb::info::default_concurrency());
}

}  // namespace

Settings read_settings(const json::Document& options, const MapReader& read_map) {
    Value(options).exclude("view", {"camera"});
    Value(options).exclude("frame", {"at"});
    OptionReader reader(options);
    Settings settings;
    reader.flag("allow_missing", settings.sampling.allow_missing);
    read_staging(reader, settings.staging, read_map, settings.sampling.allow_missing);
    reader.whole("frame", settings.frame, 0, Settings::frame_limit);
    read_sampling(reader, settings.sampling);
    read_execution(reader, settings.execution);
    reader.finish();
    return settings;
}

LoadOptions read_load_options(const json::Document& options) {
    const auto name_or_number = [](const Value& name) {
        return name.is_number() ? std::to_string(name.integer(0, INT32_MAX)) : name.text();
    };
    OptionReader reader(options);
    LoadOptions result;
    reader.read("size", result.staging.size, read_size);
    reader.read("up", result.staging.up, [](const Value& axis) { return chosen_by_name(axis, named_axes); });
    reader.real("smooth", result.model.smooth_degrees, {0, 180});
    reader.read("scene", result.model.scene, name_or_number);
    reader.read("variant", result.model.variant, name_or_number);
    reader.read("animation", result.model.animation, name_or_number);
    reader.finish();
    return result;
}

}  // namespace glimt
