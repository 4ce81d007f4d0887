#pragma once

// Made from the commands and flags themselves, so that they cannot fall behind.

#include <CLI/CLI.hpp>

namespace glimt::cli {

/// In man(7)'s macros.
[[nodiscard]] std::string manual_page_of(const CLI::App& app);

/// A bash script.
[[nodiscard]] std::string completion_of(const CLI::App& app);

}  // namespace glimt::cli
