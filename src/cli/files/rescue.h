#pragma once

// Keeps a render when a step after tracing fails.

#include <glimt/session/rendering.h>

#include <filesystem>
#include <span>

namespace glimt::cli {

/// Calls `write` with the output's name in a new private folder for temporary files, and says so. False if that fails.
bool write_elsewhere(const std::filesystem::path& output,
                     const std::function<void(const std::filesystem::path&)>& write);

/// For an output that could not be written: keeps the picture elsewhere, or else its colour aside.
void rescue(const Picture& picture, const std::filesystem::path& output);

/// If it lacks its denoising or its passes, keeps it as x.noisy.png or x.color.png for x.png, and throws the cause.
void check_complete(const Rendering& rendering, std::span<const std::filesystem::path> outputs);

/// The noisy colour lies beside the outputs while this lives, in case the process dies in the denoiser. That may take
/// more memory than all the rest, and the system then kills it.
class NoisyBackup {
  public:
    NoisyBackup(const Picture& picture, std::span<const std::filesystem::path> outputs);
    NoisyBackup(const NoisyBackup&) = delete;
    NoisyBackup& operator=(const NoisyBackup&) = delete;
    ~NoisyBackup();

  private:
    std::vector<std::filesystem::path> files_;
};

}  // namespace glimt::cli
