#pragma once

#include <glimt/base/error.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace glimt {

[[nodiscard]] bool is_gzip(std::string_view bytes);

/// Decompresses `packed`. Throws `Error` at `at` if it is truncated, corrupt, or expands past the size limit.
[[nodiscard]] std::string gunzip(std::string_view packed, const Location& at);

/// The CRC-32 of gzip and PNG. To continue a checksum, pass the last result as `before`.
[[nodiscard]] uint32_t checksum(std::string_view bytes, uint32_t before = 0);

}  // namespace glimt
