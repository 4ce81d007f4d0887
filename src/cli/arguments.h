#pragma once

#include <glimt/camera/framing.h>
#include <glimt/io/model.h>
#include <glimt/render/execution.h>
#include <glimt/render/request.h>

#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

namespace glimt::cli {

enum class ExitStatus : uint8_t { Done = 0, Failed = 1, BadUsage = 2, Interrupted = 130 };

struct FrameRange {
    static constexpr int limit = 999'999;

    int first = 0;
    /// Without one, that of the animation's last key.
    std::optional<int> last{};
};

/// What the command line asks for. An empty value leaves the choice to the scene.
struct Arguments {
    ExitStatus (*command)(const Arguments&) = nullptr;
    std::filesystem::path input;
    bool strict = false;
    bool quiet = false;
    bool json = false;

    std::optional<std::string> camera;
    std::optional<std::array<int, 2>> size;
    std::optional<int> spp, max_depth;
    std::optional<uint64_t> seed;
    std::optional<Filter::Kind> filter;
    std::optional<Region> crop;
    Execution execution;

    ModelOptions model;
    std::optional<Viewpoint> view;
    std::optional<Vector<double>> up;

    std::optional<std::filesystem::path> environment;
    std::optional<double> environment_degrees, environment_strength;
    bool no_ground = false;
    bool ignore_lights = false;
    std::optional<Rgb<float>> background;
    bool transparent = false;
    std::optional<ToneMap> tone_map;
    std::optional<float> exposure;

    std::vector<std::filesystem::path> outputs;
    std::filesystem::path stats;
    std::set<Pass> passes;
    bool denoise = false, no_learning = false;

    std::optional<double> seconds, noise, clamp;
    std::filesystem::path checkpoint;
    std::optional<double> checkpoint_seconds;
    std::optional<Shard> shard;

    std::optional<double> moment, shutter, frames_per_second;
    std::optional<FrameRange> frames;
    std::optional<int> turntable;
    bool all_cameras = false;
    bool skip_existing = false;

    bool preview = false;
    int port = 0;
    /// Is told of each warning that is printed.
    Warn overhear;

    /// `merge`'s shards, or `diff`'s two images.
    std::vector<std::filesystem::path> files;
    std::optional<double> max_error;

    /// `project`'s point, or `pick`'s in x and y.
    Point<double> point;
    bool cull_backfaces = false;
    bool overlaps = false;
    std::optional<Point<double>> nearest;

    std::optional<size_t> rays;
    bool plant_fault = false;
    int rounds = 3;
    std::filesystem::path compare;
};

/// The arguments, or the status to exit with once help, the version or a usage error has been printed.
[[nodiscard]] std::variant<Arguments, ExitStatus> parse_arguments(int count, const char* const* words);

}  // namespace glimt::cli
