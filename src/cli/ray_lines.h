#pragma once

#include <glimt/base/error.h>
#include <glimt/render/query/ray_caster.h>

#include <string>
#include <string_view>

namespace glimt::cli {

/// Reads rays from standard input, `ox oy oz dx dy dz [tmin tmax]` on each line. `#` begins a comment.
class RayLines {
  public:
    /// Waits until there is more input, and takes no more than has come. False once all has been read.
    [[nodiscard]] bool wait();

    /// The next ray of those that have come. Throws `Error` for a bad line.
    [[nodiscard]] std::optional<RayRange> next();

    /// Of the latest line.
    [[nodiscard]] Location location() const;

  private:
    [[nodiscard]] std::optional<RayRange> parse(std::string_view line) const;

    std::string buffer_;
    /// The end of `buffer_`, from the start of a line.
    std::string_view unread_;
    size_t line_number_ = 0;
    bool has_ended_ = false;
};

}  // namespace glimt::cli
