#include <glimt/session/cluster.h>
#include <glimt/store/shards.h>

#include <fmt/core.h>
#include <tbb/info.h>

namespace glimt {
namespace {

int blocks_in(const ImageSettings& image, const Staging& staging) {
    const auto [width, height] = staging.size.value_or(std::array{image.width, image.height});
    const Region region = staging.crop.value_or(Region{0, 0, width, height});
    return ((region.width - 1) / Shard::block_side + 1) * ((region.height - 1) / Shard::block_side + 1);
}

}  // namespace

Commission::Commission(const Input& input, const Settings& wanted, std::vector<Shot> shots,
                       std::vector<std::string> input_files)
    : scene(pack(input, json::Outline{})),
      settings(pack(wanted)),
      shots_(std::move(shots)),
      input_files_(std::move(input_files)) {
    for (const auto& [camera, frame] : shots_) {
        if (!frame || (*frame >= 0 && *frame <= Settings::frame_limit)) continue;
        throw Error({}, fmt::format("the frame {} is not from 0 to the limit of {}", *frame, Settings::frame_limit));
    }
    const Sampling& sampling = wanted.sampling;
    if (sampling.denoise) denoiser_ = std::make_unique<Denoiser>(wanted.execution.threads);
    if (!sampling.seconds && !sampling.noise) {
        most_shards_ = min(blocks_in(input.scene.image, wanted.staging), Shard::count_limit);
    }
}

Rendering Commission::assemble(std::span<const std::vector<std::string_view>> results, const Warn& warn) const {
    std::vector<std::string> shards(results.size());
    std::set<std::string> said;
    for (size_t i = 0; i < results.size(); ++i) {
        std::vector<Message> warnings;
        unpack(results[i], shards[i], warnings);
        for (const Message& message : warnings) {
            if (said.insert(message.cause).second) warn(message);
        }
    }
    Picture picture = merge_shards(std::move(shards), warn);
    std::optional<Message> failure = try_to_denoise(picture, denoiser_.get());
    return {std::move(picture), input_files_, std::move(failure)};
}

void Contractor::take_settings(ParcelView settings, int threads) {
    unpack(settings, settings_);
    settings_.execution.threads = min(threads, tbb::info::default_concurrency());
    settings_.execution.isa = best_isa();
}

Parcel Contractor::render_shard(const Shot& shot, Shard shard) {
    Settings settings = settings_for(shot, settings_);
    settings.sampling.shard = shard;
    std::vector<Message> warnings;
    const Picture picture =
        scene_->render(settings, [&](const Message& message) { warnings.push_back(message); }).picture;
    return pack(encode_shard(picture, shard, {}, settings.execution.accelerator), warnings);
}

}  // namespace glimt
