#pragma once

// What every front end checks before it writes a picture.

#include <glimt/image/picture.h>
#include <glimt/scene/scene.h>

#include <sys/types.h>

#include <filesystem>
#include <set>
#include <span>

namespace glimt {

/// The paths of all the files that a scene names, whether or not they were read.
[[nodiscard]] std::vector<std::string> files_named_by(const Scene& scene);

/// Files that no output may replace, however their paths are spelt.
class InputFiles {
  public:
    explicit InputFiles(std::span<const std::string> paths);

    /// Also if there is no file at that path yet.
    [[nodiscard]] bool contains(const std::filesystem::path& path) const;

    /// Throws `Error` if writing `output` would replace one. `reader` is what they are the inputs of.
    void check(const std::filesystem::path& output, const std::string& reader = "the scene") const;

  private:
    std::set<std::pair<dev_t, ino_t>> present_;
    std::set<std::filesystem::path> absent_;
};

[[nodiscard]] std::set<PassLayer> passes_of(const Picture& picture);

/// `output`, and then the files of those passes that lie beside it.
[[nodiscard]] std::vector<std::filesystem::path> files_of(const std::filesystem::path& output,
                                                          const std::set<PassLayer>& passes);

/// Whether the file begins as an image of a kind that glimt writes.
[[nodiscard]] bool is_image_file(const std::filesystem::path& path);

/// Throws `Error` if a pass would replace a picture that glimt did not write: the user has named only `output`. If that
/// is such a picture too, the passes beside it are taken to be its own.
void check_pass_files(const std::filesystem::path& output, const std::set<PassLayer>& passes);

}  // namespace glimt
