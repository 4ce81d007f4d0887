#pragma once

#include <glimt/base/error.h>
#include <glimt/render/accumulation.h>
#include <glimt/store/fingerprint.h>

#include <filesystem>

namespace glimt {

/// Replaces the file in one step. Throws `Error` if it cannot, and then leaves it as it was.
void save_checkpoint(const std::filesystem::path& path, const Accumulation& accumulation, const Fingerprint& job,
                     AcceleratorKind accelerator);

/// The settings that a resumed render takes from its checkpoint where nothing else gives them.
struct RecordedSettings {
    std::array<int, 2> size{};
    std::optional<int> max_depth{};
    /// That of the file, which decides the hashes in its fingerprint.
    int format = file_format;
};

/// Throws `Error` if the file is damaged.
[[nodiscard]] RecordedSettings recorded_settings(const std::filesystem::path& path);

/// The accumulation that the file holds. It goes on gathering the file's passes, whether or not they are asked for.
/// Throws `Error` if the file is damaged, is of another job, or lacks a pass that is.
[[nodiscard]] Accumulation load_checkpoint(const std::filesystem::path& path, const Renderer& renderer, Request request,
                                           const Fingerprint& job, const Warn& warn);

}  // namespace glimt
