#pragma once

// Errors and warnings for unsupported types of shape, material and so on.

#include <glimt/io/pbrt/draft.h>

namespace glimt::pbrt {

/// For a kind that pbrt-v4 does not have either. It suggests the nearest one.
[[nodiscard]] Error unknown_kind(const Statement& statement, const std::string& kind);

/// Warns of what happens `instead` if pbrt-v4 has the kind, and else throws `unknown_kind`.
void substitute(Draft& draft, Statement& statement, const std::string& kind, std::string_view instead);

}  // namespace glimt::pbrt
