#include <glimt/session/cluster.h>
#include <glimt/session/library.h>
#include <glimt/session/serialize.h>
#include <glimt/store/shards.h>

#include <fmt/core.h>
#include <tbb/info.h>

namespace glimt {
namespace {

int blocks_in(const ImageSettings& image, const Overrides& overrides) {
    const auto [width, height] = overrides.size.value_or(std::array{image.width, image.height});
    const Region region = overrides.crop.value_or(Region{0, 0, width, height});
    return ((region.width - 1) / Shard::block_side + 1) * ((region.height - 1) / Shard::block_side + 1);
}

}  // namespace

Coordinator::Coordinator(Session& session, const Options& wanted, std::vector<BatchItem> batch)
    : batch_(std::move(batch)), input_files_(session.input_files(wanted)) {
    if (wanted.shard) throw Error({}, "a cluster takes no shard");
    const bool has_checkpoint = !wanted.checkpoint.empty();
    if (has_checkpoint && (batch_.size() > 1 || wanted.seconds || wanted.noise)) {
        throw Error({}, "a cluster's checkpoint is for one picture with a set count of samples",
                    batch_.size() > 1 ? "--skip-existing resumes a batch" : "give --spp");
    }
    if (wanted.no_color)
        throw Error({}, "a cluster does not render without colour", "make the data passes here: that is quicker");
    for (const auto& [camera, frame] : batch_) {
        if (!frame || (*frame >= 0 && *frame <= Options::frame_limit)) continue;
        throw Error({}, fmt::format("the frame {} is not from 0 to the limit of {}", *frame, Options::frame_limit));
    }
    // Workers do not edit the scene. Their shards need to know its files only if they are kept.
    scene = pack(session.input(), json::Outline{},
                 has_checkpoint ? session.files() : std::optional(std::vector<SourceFile>{}));
    options = pack(wanted);
    if (has_checkpoint) checkpoint_ = std::make_unique<ShardFolder>(wanted.checkpoint);
    if (wanted.denoise) denoiser_ = std::make_unique<Denoiser>(wanted.execution.threads);
    if (!wanted.seconds && !wanted.noise) {
        most_shards_ = min(blocks_in(session.scene().image, wanted.overrides), Shard::count_limit);
    }
}

std::vector<Shard> Coordinator::shards(int count) const {
    count = (checkpoint_ ? checkpoint_->count() : std::nullopt).value_or(min(count, most_shards_));
    std::vector<Shard> lacking;
    for (int number = 1; number <= count; ++number) {
        if (!checkpoint_ || !checkpoint_->earlier().contains(number)) lacking.push_back({number, count});
    }
    // Only a new shard shows whether the others are of this job.
    if (lacking.empty()) lacking.push_back({count, count});
    return lacking;
}

void Coordinator::keep(ChunksView result, const Warn& warn) {
    if (!checkpoint_) return;
    std::string shard;
    unpack(result, shard);
    checkpoint_->add(shard, warn);
}

Rendering Coordinator::merge(std::span<const std::vector<std::string_view>> results, const Warn& warn) const {
    std::vector<std::string> shards(results.size());
    std::set<std::string> said;
    for (size_t i = 0; i < results.size(); ++i) {
        std::vector<Message> warnings;
        unpack(results[i], shards[i], warnings);
        for (const Message& message : warnings) {
            if (said.insert(message.cause).second) warn(message);
        }
    }
    if (checkpoint_) {
        for (const auto& [number, file] : checkpoint_->earlier()) shards.push_back(read_file(file));
    }
    Picture picture = merge_shards(std::move(shards), warn);
    std::optional<Message> failure = try_to_denoise(picture, denoiser_.get());
    return {std::move(picture), input_files_, std::move(failure)};
}

void Worker::set_options(ChunksView options, int threads) {
    unpack(options, options_);
    options_.execution.threads = min(threads, tbb::info::default_concurrency());
    options_.execution.isa = best_isa();
    options_.checkpoint.clear();
}

double Worker::light_paths_per_sample(const BatchItem& item) {
    return session_->light_paths_per_sample(options_for(item, options_));
}

Chunks Worker::render_shard(const BatchItem& item, Shard shard) {
    Options options = options_for(item, options_);
    options.shard = shard;
    std::vector<Message> warnings;
    const Rendering rendering =
        library::render(*session_, options, [&](const Message& message) { warnings.push_back(message); });
    return pack(rendering.shard, warnings);
}

}  // namespace glimt
