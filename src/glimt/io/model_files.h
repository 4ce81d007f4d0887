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

/// Finds the files that one model names, and adds them to `Scene::unread`. It warns of each that lies outside the
/// model's folder, since a model can paint any file's bytes into its picture.
class ModelFiles {
  public:
    ModelFiles(const std::filesystem::path& model, SceneBuilder& builder, const Warn& warn);

    /// The `noun` that is named at `at`, perhaps as Windows would: with backslashes, in another letter case, or in a
    /// folder of its author's. A failure says where it was looked for.
    [[nodiscard]] FoundFile find(const std::string& name, const Location& at, std::string_view noun);

    /// For a file that may never be read.
    void mention(const std::string& name, const Location& at) { (void)find(name, at, "texture"); }

    /// The texture that `find` finds.
    [[nodiscard]] LoadedImage image(const std::string& name, const Location& at);

  private:
    void warn_if_outside(const std::filesystem::path& path, const std::string& name, const Location& at);

    /// Canonical, as the next are.
    std::filesystem::path folder_;
    std::set<std::filesystem::path> outside_;
    SceneBuilder& builder_;
    const Warn& warn_;
};

}  // namespace glimt
