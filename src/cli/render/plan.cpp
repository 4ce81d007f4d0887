#include <cli/input.h>
#include <cli/render/plan.h>
#include <glimt/image/color_space.h>
#include <glimt/image/read.h>
#include <glimt/scene/moment.h>

#include <fmt/core.h>

namespace glimt::cli {
namespace {

std::vector<std::optional<std::string>> cameras_to_use(const Scene& scene, const Arguments& arguments) {
    if (!arguments.all_cameras) return {arguments.camera};
    if (scene.cameras.empty()) return {std::string(automatic_camera_name)};
    std::vector<std::optional<std::string>> cameras;
    cameras.reserve(scene.cameras.size());
    for (const Camera& camera : scene.cameras) cameras.emplace_back(camera.name);
    return cameras;
}

std::vector<std::optional<int>> frames_to_show(const Scene& scene, const Arguments& arguments) {
    if (!arguments.frames && (!arguments.turntable || arguments.moment || arguments.preview)) return {std::nullopt};
    const FrameRange range = arguments.frames.value_or(FrameRange{});
    const double end = time_span_of(scene).value_or(std::array{0.0, 0.0})[1] *
                       arguments.frames_per_second.value_or(scene.image.frames_per_second);
    constexpr double rounding = 1e-3;  // Files keep times in `float`.
    const double last = range.last.value_or(arguments.turntable.value_or(0) - 1);
    const double count = last >= 0 ? last + 1 : max(std::floor(end + rounding), 0) + 1;
    if (count > Settings::frame_limit + 1) {
        throw Error({}, fmt::format("the animation has more frames than the limit of {}", Settings::frame_limit),
                    "give --frames A-B");
    }
    std::vector<std::optional<int>> frames;
    for (int frame = range.first; frame < count; ++frame) frames.emplace_back(frame);
    return frames;
}

}  // namespace

Plan make_plan(const Arguments& arguments) {
    const Warn warn = warning_handler(arguments);
    std::optional<SourceDigests> digests;
    if (!arguments.checkpoint.empty() || arguments.shard) digests.emplace();
    Plan plan{read_input(arguments.input, arguments.model, warn),
              {.staging = arguments, .sampling = arguments, .execution = arguments.execution},
              {}};
    Scene& scene = plan.input.scene;
    if (const auto& file = arguments.environment_file) {
        scene.sources.push_back(file->string());
        try {
            plan.settings.staging.environment = std::make_shared<const Image>(in_rec709(read_image(*file, warn)));
        } catch (const Error& error) {
            check_missing({&error.message(), 1}, arguments.allow_missing, warn);
        }
    }
    if (digests) plan.sources = digests->fingerprint_of(scene);
    const std::vector<std::optional<int>> frames = frames_to_show(scene, arguments);
    for (const auto& camera : cameras_to_use(scene, arguments)) {
        for (const auto& frame : frames) plan.shots.push_back({camera, frame});
    }
    check_settings(plan.input, settings_for(plan.shots.empty() ? Shot{} : plan.shots.front(), plan.settings), warn);
    return plan;
}

}  // namespace glimt::cli
