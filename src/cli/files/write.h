#pragma once

// The last steps of the commands that write images.

#include <cli/arguments.h>

#include <map>
#include <span>

namespace glimt::cli {

/// Whether anything has that name, even a link that leads nowhere.
[[nodiscard]] bool is_present(const std::filesystem::path& path);

/// The files that a command is to write.
class Claims {
  public:
    /// Throws `Error` if the file is to hold something else too. `picture` counts those of a batch.
    void add(const std::filesystem::path& file, const std::string& role, size_t picture = 0);

    /// The same for an output, and the passes beside it.
    void add_picture(const std::filesystem::path& output, const std::set<PassLayer>& passes, size_t picture = 0);

    [[nodiscard]] bool contains(const std::filesystem::path& file) const;

  private:
    struct Claim {
        std::string role, extension;
        size_t picture;

        bool operator==(const Claim&) const = default;
    };

    std::map<std::filesystem::path, Claim> claims_;
};

/// Warns of each output that cannot hold the alpha that is asked for.
void warn_of_lost_alpha(std::span<const std::filesystem::path> outputs, const Finish& finish,
                        const Arguments& arguments);

/// Writes all the outputs that can be written, and then throws the `Error` of one that could not. `remark` ends the
/// line that reports each. See `rescue` for what becomes of the others.
void write_outputs(const Picture& picture, std::span<const std::filesystem::path> outputs, const std::string& remark,
                   const Arguments& arguments);

}  // namespace glimt::cli
