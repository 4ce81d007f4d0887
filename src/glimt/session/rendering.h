#pragma once

#include <glimt/base/error.h>
#include <glimt/image/denoise.h>

#include <filesystem>

namespace glimt {

/// What a library's render gives.
struct Rendering {
    Picture picture{};
    /// The absolute paths of the files that its scene names.
    std::vector<std::string> inputs{};
    /// If there is one, the picture is still noisy.
    std::optional<Message> denoiser_failure{};
};

/// As `finish_picture`, but if the denoiser fails it leaves the picture noisy, and says why.
[[nodiscard]] std::optional<Message> try_to_denoise(Picture& picture, const Denoiser* denoiser);

/// Writes the files that `-o` would. Throws `Error` if one is an input, or cannot be written.
void save(const Rendering& rendering, const std::filesystem::path& path, const Warn& warn);

}  // namespace glimt
