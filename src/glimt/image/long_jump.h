#pragma once

#include <glimt/image/size.h>

#include <csetjmp>

namespace glimt {

/// Turns errors of libpng and libjpeg into an `Error`, by longjmp. Their error handlers must not return, and exceptions
/// cannot safely pass through C.
class LongJump {
  public:
    explicit LongJump(Location file) : file_(std::move(file)) {}

    /// Nothing within `calls` may need a destructor.
    void guard(const auto& calls) {
        if (setjmp(way_out_) != 0) throw reason_.empty() ? cut_image(file_) : damaged_image(file_, reason_);
        calls();
    }

    /// Without a reason, the file is cut short.
    [[noreturn]] void fail(const char* reason = "") {
        reason_ = reason;
        std::longjmp(way_out_, 1);
    }

  private:
    Location file_;
    std::string reason_;
    std::jmp_buf way_out_{};
};

}  // namespace glimt
