#pragma once

#include <glimt/io/scene_builder.h>

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace glimt {

/// A file, or why there is none.
struct FoundFile {
    std::filesystem::path path{};
    std::optional<Message> failure{};
};

/// Finds the files that a model refers to, and lists them in `Scene::unread` so that no output replaces them. It warns
/// of files outside the model's folder, since an untrusted model could leak their contents into the picture.
class ModelFiles {
  public:
    ModelFiles(const std::filesystem::path& model, SceneBuilder& builder, const Warn& warn);

    /// Finds a file, allowing for backslashes, another letter case, and absolute paths from its author's machine.
    /// `noun` says what it is, for messages. A failure lists the paths that were tried.
    [[nodiscard]] FoundFile find(const std::string& name, const Location& at, std::string_view noun);

    /// Records a reference to a file that may never be read.
    void mention(const std::string& name, const Location& at) { (void)find(name, at, "texture"); }

    /// The texture that `find` finds.
    [[nodiscard]] LoadedImage image(const std::string& name, const Location& at, bool is_srgb = true);

    /// The same for a name with the UDIM marker, by the tiles' numbers. If there are none, 1001 has the failure.
    [[nodiscard]] std::map<int, LoadedImage> tiles(const std::string& name, const Location& at, bool is_srgb);

  private:
    void warn_if_outside(const std::filesystem::path& path, const std::string& name, const Location& at);

    /// Canonical paths.
    std::filesystem::path folder_;
    std::set<std::filesystem::path> outside_;
    SceneBuilder& builder_;
    const Warn& warn_;
};

}  // namespace glimt
