#pragma once

#include <glimt/base/error.h>
#include <glimt/job/fingerprint.h>
#include <glimt/render/request.h>

#include <filesystem>
#include <span>

namespace glimt {

/// The contents of a shard file: its pixels of a picture that is not denoised. The fingerprint should hold the sample
/// count.
[[nodiscard]] std::string encode_shard(const Picture& picture, Shard shard, Fingerprint job);

/// The whole picture, with the finish and the notes of shard 1. It holds one file in memory at a time.
/// Throws `Error` naming the shards that are damaged, foreign, repeated or missing.
[[nodiscard]] Picture merge_shards(std::span<const std::filesystem::path> paths, const Warn& warn);

/// The same for the contents of the files.
[[nodiscard]] Picture merge_shards(std::vector<std::string> contents, const Warn& warn);

}  // namespace glimt
