#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace glimt {

/// The files of an unpacked archive. Sites that pack models move their textures, and rename them slightly.
class UnpackedFiles {
  public:
    explicit UnpackedFiles(std::filesystem::path folder);

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

    /// Of the files with that path's name, those that share the most of its last folders, in order.
    [[nodiscard]] std::vector<std::filesystem::path> like(const std::filesystem::path& path) const;

  private:
    std::filesystem::path folder_;
    std::map<std::string, std::vector<std::filesystem::path>> by_name_;
};

}  // namespace glimt
