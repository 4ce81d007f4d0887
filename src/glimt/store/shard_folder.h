#pragma once

#include <glimt/base/files.h>
#include <glimt/store/shards.h>

#include <map>

namespace glimt {

/// A cluster's checkpoint: a folder of the shards of one picture that are finished.
class ShardFolder {
  public:
    /// Makes and locks the folder. Throws `Error` if it is a file or in use, or if a shard in it is damaged.
    explicit ShardFolder(const std::filesystem::path& path);

    /// Into how many the picture is cut, unless the folder has none yet.
    [[nodiscard]] std::optional<int> count() const { return count_; }

    /// The files that it had at the start, and has not had replaced, by their shards' numbers.
    [[nodiscard]] const std::map<int, std::filesystem::path>& earlier() const { return earlier_; }

    /// Saves a shard's contents. Throws `Error`, and changes nothing, if the earlier ones are of another job. If the
    /// write fails it warns, once, since the job can end without it.
    void add(const std::string& contents, const Warn& warn);

  private:
    std::filesystem::path path_;
    FileLock lock_;
    std::optional<int> count_;
    std::map<int, std::filesystem::path> earlier_;
    bool is_checked_ = false, has_warned_ = false;
};

}  // namespace glimt
