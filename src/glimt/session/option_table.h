#pragma once

// The libraries take as keys what the command line takes as flags: see docs/python.md.

#include <glimt/io/json/tree.h>
#include <glimt/session/input.h>

namespace glimt {

/// Gives the image of an environment map's file, or null if it is missing and that is allowed.
using MapReader = std::function<std::shared_ptr<const Image>(const std::filesystem::path&, bool allow_missing)>;

/// Throws `Error` for an unknown key, a value out of range, or keys that do not go together.
[[nodiscard]] Settings read_settings(const json::Document& options, const MapReader& read_map);

struct LoadOptions {
    ModelOptions model{};
    /// Only its size and its up axis are set.
    Staging staging{};
};

[[nodiscard]] LoadOptions read_load_options(const json::Document& options);

}  // namespace glimt
