#pragma once

// What flags, keyword arguments and options ask of a picture. An empty value leaves the choice to the scene.

#include <glimt/camera/framing.h>
#include <glimt/render/execution.h>
#include <glimt/render/request.h>

namespace glimt {

/// What a scene must be set up anew for.
struct Staging {
    std::optional<std::string> camera{};
    std::optional<Viewpoint> view{};
    std::optional<Vector<double>> up{};
    std::optional<std::array<int, 2>> size{};
    std::optional<Region> crop{};
    std::optional<Filter::Kind> filter{};

    std::shared_ptr<const Image> environment{};
    std::optional<double> environment_degrees{}, environment_strength{};
    bool no_ground = false;
    bool ignore_lights = false;
    std::optional<Rgb<float>> background{};
    bool transparent = false;
    std::optional<double> clamp{};
    std::optional<ToneMap> tone_map{};
    std::optional<float> exposure{};

    std::optional<double> moment{}, shutter{}, frames_per_second{};
    std::optional<int> turntable{};

    bool operator==(const Staging&) const = default;
};

/// What is gathered in it, and for how long.
struct Sampling {
    std::optional<int> spp{}, max_depth{};
    std::optional<uint64_t> seed{};
    std::set<Pass> passes{};
    bool denoise = false, no_learning = false;
    std::optional<double> seconds{}, noise{};
    std::optional<Shard> shard{};
    /// Whether to render without the files that are missing.
    bool allow_missing = false;
};

struct Settings {
    static constexpr int frame_limit = 999'999, thread_limit = 1024;
    /// The least of an amount that must be positive, and the most of a time in seconds, a frame rate and a noise.
    static constexpr double tiny = 1e-6, time_limit = 1e9, rate_limit = 1e6, noise_limit = 10;

    Staging staging{};
    /// Of an animation or a turntable, in place of the staging's moment.
    std::optional<int> frame{};
    Sampling sampling{};
    Execution execution{};
};

/// One of the pictures of a batch.
struct Shot {
    std::optional<std::string> camera{};
    std::optional<int> frame{};
};

[[nodiscard]] inline Settings settings_for(const Shot& shot, Settings settings) {
    if (shot.camera) settings.staging.camera = shot.camera;
    if (shot.frame) settings.frame = shot.frame;
    return settings;
}

[[nodiscard]] inline std::vector<std::string> pass_names() {
    std::vector<std::string> names;
    for (const Pass pass : public_passes()) names.emplace_back(name_of(pass));
    return names;
}

/// The pass of that name, or every one for "all". False for any other word.
inline bool add_passes(std::set<Pass>& passes, std::string_view word) {
    bool is_known = false;
    for (const Pass pass : public_passes()) {
        if (word != "all" && word != name_of(pass)) continue;
        passes.insert(pass);
        is_known = true;
    }
    return is_known;
}

[[nodiscard]] inline Request request_of(const Sampling& sampling) {
    Request request{sampling.passes, sampling.noise, sampling.shard.value_or(Shard{}), !sampling.no_learning};
    if (sampling.denoise) request.passes.insert({Pass::GuideAlbedo, Pass::GuideNormal});
    return request;
}

/// The count at which a render ends, unless the time or the noise ends it sooner.
[[nodiscard]] inline int most_samples(const Sampling& sampling, const Scene& scene) {
    constexpr int most_for_noise = 4096;
    if (sampling.spp) return *sampling.spp;
    if (sampling.seconds) return ImageSettings::spp_limit;
    return sampling.noise ? most_for_noise : scene.image.spp;
}

}  // namespace glimt
