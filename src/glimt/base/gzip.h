#pragma once

#include <glimt/base/error.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace glimt {

[[nodiscard]] bool is_gzip(std::string_view bytes);

/// What `gunzip` would make of `packed`. Throws `Error` at `at` if it is cut, damaged, or grows beyond reason.
[[nodiscard]] std::string gunzip(std::string_view packed, const Location& at);

/// The CRC-32 of gzip and PNG: of `bytes`, after those whose checksum is `before`.
[[nodiscard]] uint32_t checksum(std::string_view bytes, uint32_t before = 0);

}  // namespace glimt
