#pragma once

#include <span>
#include <string>
#include <vector>

namespace glimt {

/// Serialised data, for another process of the same version. Each large array is a chunk of its own, so the same mesh
/// or image always gives the same chunk. The first chunk has all the rest.
using Chunks = std::vector<std::string>;
using ChunksView = std::span<const std::string_view>;

[[nodiscard]] std::string_view version();

}  // namespace glimt
