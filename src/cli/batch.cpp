#include <cli/batch.h>
#include <cli/input.h>
#include <glimt/scene/moment.h>

#include <fmt/core.h>

namespace glimt::cli {
namespace {

std::vector<std::optional<std::string>> cameras_to_use(const Scene& scene, const Arguments& arguments) {
    if (!arguments.all_cameras) return {arguments.overrides.camera};
    if (scene.cameras.empty()) return {std::string(automatic_camera_name)};
    std::vector<std::optional<std::string>> cameras;
    cameras.reserve(scene.cameras.size());
    for (const Camera& camera : scene.cameras) cameras.emplace_back(camera.name);
    return cameras;
}

std::vector<std::optional<int>> frames_to_show(const Scene& scene, const Arguments& arguments) {
    if (!arguments.frames && (!arguments.overrides.turntable || arguments.overrides.moment || arguments.preview))
        return {std::nullopt};
    const FrameRange range = arguments.frames.value_or(FrameRange{});
    const double end = time_span_of(scene).value_or(std::array{0.0, 0.0})[1] *
                       arguments.overrides.frames_per_second.value_or(scene.image.frames_per_second);
    constexpr double rounding = 1e-3;  // Files keep times in `float`.
    const double last = range.last.value_or(arguments.overrides.turntable.value_or(0) - 1);
    const double count = last >= 0 ? last + 1 : max(std::floor(end + rounding), 0) + 1;
    if (count > Options::frame_limit + 1) {
        throw Error({}, fmt::format("the animation has more frames than the limit of {}", Options::frame_limit),
                    "give --frames A-B");
    }
    std::vector<std::optional<int>> frames;
    for (int frame = range.first; frame < count; ++frame) frames.emplace_back(frame);
    return frames;
}

}  // namespace

Batch load_batch(const Arguments& arguments) {
    const Warn warn = warning_handler(arguments);
    const std::shared_ptr<Session> session = Session::load(arguments.input, arguments, warn, Session::Editing::Off);
    const std::vector<std::optional<int>> frames = frames_to_show(session->scene(), arguments);
    std::vector<BatchItem> items;
    for (const auto& camera : cameras_to_use(session->scene(), arguments)) {
        for (const auto& frame : frames) items.push_back({camera, frame});
    }
    return {session, session->prepare(options_for(items.empty() ? BatchItem{} : items.front(), arguments), warn),
            items};
}

}  // namespace glimt::cli
