#include <glimt/base/text.h>
#include <glimt/io/gltf/channels.h>
#include <glimt/io/gltf/choices.h>

#include <algorithm>
#include <set>

namespace glimt::gltf {
namespace {

Track::Interpolation interpolation_of(const Field& sampler) {
    const std::string name = sampler["interpolation"].text_or("LINEAR");
    if (name == "STEP") return Track::Interpolation::Step;
    if (name == "CUBICSPLINE") return Track::Interpolation::Cubic;
    if (name != "LINEAR") sampler["interpolation"].fail("is " + quote(name) + ", not LINEAR, STEP or CUBICSPLINE");
    return Track::Interpolation::Linear;
}

/// Each value is `elements` of the output, with `width` numbers each.
Track read_track(const Field& sampler, size_t elements, size_t width, Accessors& accessors, Budget& budget) {
    Track track{.interpolation = interpolation_of(sampler)};
    const Accessor &input = accessors.read(sampler["input"]), &output = accessors.read(sampler["output"]);
    const size_t count = input.count * elements * (track.interpolation == Track::Interpolation::Cubic ? 3 : 1);
    input.check_shape(1, 1, 1);
    output.check_shape(count, width, width);
    budget.spend(input.count + count * width, sizeof(double), sampler);
    for (size_t i = 0; i < input.count; ++i) track.times.push_back(input.number(i, 0));
    for (size_t i = 0; i < count * width; ++i) track.values.push_back(output.number(i / width, i % width));

    const auto is_number = [](double value) { return abs(value) <= magnitude_limit; };
    if (!std::ranges::all_of(track.times, is_number) || !std::ranges::all_of(track.values, is_number)) {
        sampler.fail("has a key that is not a finite number");
    }
    if (!std::ranges::is_sorted(track.times)) sampler["input"].fail("has times that do not rise");
    return track;
}

size_t target_count(const Field& node) {
    if (!node["mesh"]) return 0;
    size_t count = 0;
    for (const Field& primitive : node["mesh"].item_of("meshes")["primitives"].items())
        count = max(count, primitive["targets"].size());
    return count;
}

void read_channel(const Field& animation, const Field& channel, NodeTracks& tracks, Accessors& accessors,
                  Budget& budget) {
    const Field sampler = channel["sampler"].item_of(animation["samplers"]);
    const std::string& path = channel["target"]["path"].text();
    if (path == "translation") tracks.translation = read_track(sampler, 1, 3, accessors, budget);
    if (path == "rotation") tracks.rotation = read_track(sampler, 1, 4, accessors, budget);
    if (path == "scale") tracks.scale = read_track(sampler, 1, 3, accessors, budget);
    const size_t targets = path == "weights" ? target_count(channel["target"]["node"].item_of("nodes")) : 0;
    if (targets > 0) tracks.weights = read_track(sampler, targets, 1, accessors, budget);
}

}  // namespace

std::map<size_t, NodeTracks> read_channels(const Field& root, const std::optional<std::string>& requested,
                                           Accessors& accessors, Budget& budget) {
    std::map<size_t, NodeTracks> tracks;
    std::vector<Message> faults;
    const auto leniently = [&](auto step) {
        try {
            step();
        } catch (const Error& error) {
            faults.push_back(error.message());
        }
    };
    std::set<size_t> taken;
    for (const Field& animation :
         requested ? std::vector{choose(root["animations"], *requested, "animation")} : root["animations"].items()) {
        std::vector<std::pair<size_t, Field>> channels;
        leniently([&] {
            for (const Field& channel : animation["channels"].items()) {
                if (const Field node = channel["target"]["node"])
                    channels.emplace_back(node.index_into(root["nodes"]), channel);
            }
        });
        if (std::ranges::any_of(channels, [&](const auto& entry) { return taken.contains(entry.first); })) continue;
        for (const auto& entry : channels) {
            taken.insert(entry.first);
            leniently([&] { read_channel(animation, entry.second, tracks[entry.first], accessors, budget); });
        }
    }
    if (!faults.empty()) {
        faults.front().cause += "; that part of the animation is left out" + and_others(faults.size());
        root.warnings()(faults.front());
    }
    return tracks;
}

}  // namespace glimt::gltf
