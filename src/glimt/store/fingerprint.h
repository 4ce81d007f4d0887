#pragma once

#include <glimt/base/files.h>
#include <glimt/scene/scene.h>

#include <map>

namespace glimt {

/// What tells one job from another: a value for each thing that shapes its samples, under the name that a message gives
/// it. Files store both, so neither may ever be reworded. A new setting must be left out while it has its default.
using Fingerprint = std::map<std::string, std::string>;

/// The format of the checkpoints and shards that are written. Files are hashed with XXH3; format 1 used CRC-32.
inline constexpr int file_format = 2;

/// Their hash and their count, in words.
[[nodiscard]] std::string digest_of(std::string_view bytes);

/// A file as it was when it was parsed.
struct SourceFile {
    /// Absolute.
    std::string path{};
    std::string digest{};
    /// The bytes of a JSON scene, which is known by its values and not by its text.
    std::string json{};
    /// Whether it was read twice, with different contents.
    bool has_changed = false;

    bool operator==(const SourceFile&) const = default;
};

/// Hashes the files that are read while it lives. So the hashes are of the bytes that were parsed, even if a file is
/// saved anew meanwhile.
class SourceRecorder {
  public:
    SourceRecorder();

    /// Each of those files that could be read, once, in that order. It ends the recording.
    [[nodiscard]] std::vector<SourceFile> take(std::span<const std::string> paths);

  private:
    std::map<std::string, SourceFile> files_;
    std::optional<ReadObserver> observer_;
};

/// The first that is added is the input file. The entry does not depend on a file's folder, on the input file's name,
/// or on a scene file's layout, comments, sample count and tone. For format 1 the file is read again. Throws `Error` if
/// it has changed between two readings.
void add_file(Fingerprint& fingerprint, const SourceFile& file, int format);

/// Whether the file has the name and the contents of one that the job read, other than its input file.
[[nodiscard]] bool is_source_of(const Fingerprint& job, const std::filesystem::path& path);

/// The image's settings, but for the sample count and the tone.
[[nodiscard]] Fingerprint fingerprint_of(const ImageSettings& image, int format);

/// In words; empty if they are the same. Of files that two formats have hashed, only the sizes can be compared.
/// `here` and `there` say whose they are.
[[nodiscard]] std::string differences(Fingerprint ours, const Fingerprint& theirs, std::string_view here,
                                      std::string_view there);

}  // namespace glimt
