#pragma once

#include <glimt/base/files.h>
#include <glimt/scene/scene.h>

#include <map>

namespace glimt {

/// What tells one job from another: a value for each thing that shapes its samples, under the name that a message gives
/// it. Files store both, so neither may ever be reworded. A new setting must be left out while it has its default.
using Fingerprint = std::map<std::string, std::string>;

/// Takes checksums of the files that are read while it lives. So they are of the bytes that were parsed, even if a file
/// is saved anew meanwhile.
class SourceDigests {
  public:
    SourceDigests();

    /// Those of the files that a scene was read from. They do not depend on the files' folders, on the name of the
    /// first, or on a scene file's layout, comments, sample count and tone. Throws `Error` if a file was read twice,
    /// with different contents.
    [[nodiscard]] Fingerprint fingerprint_of(const Scene& scene);

  private:
    struct Reading {
        std::string digest;
        /// Only of a scene file. It is parsed here once its reader has accepted it.
        std::string json{};
        bool has_changed = false;
    };

    std::map<std::string, Reading> readings_;
    ReadObserver observer_;
};

/// Whether the file has the name and the contents of one that the job read, other than its input file.
[[nodiscard]] bool is_source_of(const Fingerprint& job, const std::filesystem::path& path);

/// The image's settings, but for the sample count and the tone.
[[nodiscard]] Fingerprint fingerprint_of(const ImageSettings& image);

/// In words; empty if they are the same. `here` and `there` say whose they are.
[[nodiscard]] std::string differences(Fingerprint ours, const Fingerprint& theirs, std::string_view here,
                                      std::string_view there);

}  // namespace glimt
