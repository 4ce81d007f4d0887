#pragma once

#include <glimt/base/files.h>

#include <filesystem>
#include <optional>
#include <string>

namespace glimt {

/// A note in an image file's header that glimt wrote it, and how far the render got. See docs/passes.md.
struct Mark {
    /// Samples per pixel; the most, if pixels differ. It is 0 for a picture that is not a render.
    int samples = 0;
    /// Whether the render was stopped before it had done what was asked.
    bool is_stopped = false;

    bool operator==(const Mark&) const = default;
};

/// Empty if the file cannot be read, glimt did not write it, or another program has changed it since. PFM has no text
/// field, so its mark is in the digits of its scale. No pixels are decoded.
[[nodiscard]] std::optional<Mark> read_mark(const std::filesystem::path& path);

/// The same without verifying the checksum.
[[nodiscard]] std::optional<Mark> peek_mark(const std::filesystem::path& path);

/// The text for the header's field that names the software. `seal` fills in its checksum.
[[nodiscard]] std::string mark_text(const Mark& mark);

/// Completes the mark near the start of a file with the checksum of what follows. That leaves out the next four
/// bytes, where PNG has a checksum of the mark.
void seal(std::string& file);
void seal(AtomicFile& file);

/// What follows "1.0" in a PFM file's scale: digits too small to change even a double. None for a mark of no samples.
[[nodiscard]] std::string to_pfm_digits(const Mark& mark);

}  // namespace glimt
