#pragma once

#include <cli/batch.h>
#include <cli/files/write.h>
#include <glimt/store/output_files.h>

namespace glimt::cli {

/// Throws `Error` if a checkpoint cannot be written there. A cluster's is a folder, which `ShardFolder` checks.
void check_checkpoint_path(const std::filesystem::path& path, const Arguments& arguments);

/// What a picture is worth: another is better if it has more of either.
struct Quality {
    int samples = 0;
    size_t pixels = 0;
};

/// Decides which files the pictures of a render go to, so that none is replaced but on purpose. See "Which files are
/// replaced" in docs/command-line.md.
class Outputs {
  public:
    using Paths = std::vector<std::filesystem::path>;

    /// Throws `Error` if a file cannot be written, is one that the scene names, or would be written twice.
    Outputs(const Arguments& arguments, const Batch& batch);

    /// Warns if the default name is taken.
    void announce() const;

    /// Empty if there is none.
    [[nodiscard]] std::filesystem::path checkpoint_of(const BatchItem& item) const;

    /// As they are planned.
    [[nodiscard]] Paths outputs_of(const BatchItem& item) const;

    /// An output, and the passes beside it.
    [[nodiscard]] Paths files_of(const std::filesystem::path& output) const;

    /// Whether its files are all there, and are not those of a render that was stopped.
    [[nodiscard]] bool are_finished(const BatchItem& item) const;

    /// Before a picture is rendered. See `check_pass_files`.
    void check_passes(const BatchItem& item) const;

    /// Where a finished picture goes. Its default name may have been taken while it was rendered.
    [[nodiscard]] Paths for_finished(const BatchItem& item) const;

    /// Where the picture of a stopped render goes.
    [[nodiscard]] Paths for_stopped(const BatchItem& item, Quality quality) const;

    /// Removes the partial pictures that a finished one has made useless.
    void remove_partials(const BatchItem& item, Quality quality) const;

  private:
    using MarkReader = std::optional<Mark> (*)(const std::filesystem::path&);

    /// The default name for 0, and then those that take its place.
    [[nodiscard]] std::filesystem::path default_name(int choice) const;
    /// Whether each of its files is absent, or is glimt's own.
    [[nodiscard]] bool is_free(const std::filesystem::path& output, MarkReader mark_in) const;
    /// Whether each of its files is absent, or is of a stopped render that is no better. A file that is no picture
    /// gives way too, if the user has named it.
    [[nodiscard]] bool gives_way(const std::filesystem::path& output, Quality quality, bool is_named) const;
    [[nodiscard]] bool is_batch(const BatchItem& item) const;

    const Arguments& arguments_;
    std::set<PassLayer> passes_;
    InputFiles inputs_;
    Claims claims_;
    std::filesystem::path default_;
    int choice_ = 0;
    std::optional<Message> renaming_;
};

}  // namespace glimt::cli
