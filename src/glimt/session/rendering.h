#pragma once

#include <glimt/base/error.h>
#include <glimt/image/denoise.h>
#include <glimt/integrator/kernel.h>
#include <glimt/session/chunks.h>

#include <filesystem>

namespace glimt {

struct Statistics {
    /// In seconds. `write` is that of the last checkpoint, and of encoding a shard.
    double build = 0, render = 0, resolve = 0, denoise = 0, write = 0;
    TraceCounts counts{};
    /// The most that a pixel has, and the mean.
    int samples = 0;
    double mean_samples = 0;
    Techniques techniques{};
    /// The share of the pixels that have more noise than was asked for.
    double noisy_share = 0;
};

/// The result of a render. A step that fails after tracing is noted here and not thrown, so that the picture is kept.
struct Rendering {
    Picture picture{};
    /// The absolute paths of the files that its scene names.
    std::vector<std::string> inputs{};
    /// The picture is then still noisy.
    std::optional<Message> denoiser_failure{};
    /// The path of its checkpoint, if it has one.
    std::string checkpoint{};
    std::optional<Message> checkpoint_failure{};
    /// There was no memory for the passes, so the picture has only its colour.
    bool lacks_passes = false;
    /// It was cancelled before it had all its samples. A shard then has no picture.
    bool is_stopped = false;
    /// Why the picture is black or broken, if it is.
    std::vector<Message> findings{};
    /// The contents of a finished shard's file.
    std::string shard{};
    Statistics statistics{};
};

/// As `finish_picture`, but if the denoiser fails it leaves the picture noisy, and says why.
[[nodiscard]] std::optional<Message> try_to_denoise(Picture& picture, const Denoiser* denoiser);

/// Writes the files that `-o` would. Throws `Error` if one is an input or the checkpoint, or cannot be
/// written, or if a stopped picture would replace a finished one.
void save(const Rendering& rendering, const std::filesystem::path& path, const Warn& warn);

[[nodiscard]] Chunks pack_rendering(const Rendering& rendering);
[[nodiscard]] Rendering unpack_rendering(ChunksView chunks);

}  // namespace glimt
