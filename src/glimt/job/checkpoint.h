#pragma once

#include <glimt/base/error.h>
#include <glimt/job/fingerprint.h>
#include <glimt/render/accumulation.h>

#include <filesystem>

namespace glimt {

/// Replaces the file in one step. Throws `Error` if it cannot, and then leaves it as it was.
void save_checkpoint(const std::filesystem::path& path, const Accumulation& accumulation, const Fingerprint& job,
                     AcceleratorKind accelerator);

/// The depth limit of the file's job, if it has one. Throws `Error` if the file is damaged.
[[nodiscard]] std::optional<int> recorded_depth(const std::filesystem::path& path);

/// The accumulation that the file holds. It goes on gathering the file's passes, whether or not they are asked for.
/// Throws `Error` if the file is damaged, is of another job, or lacks a pass that is.
[[nodiscard]] Accumulation load_checkpoint(const std::filesystem::path& path, const Renderer& renderer, Request request,
                                           const Fingerprint& job, const Warn& warn);

}  // namespace glimt
