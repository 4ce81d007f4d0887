#pragma once

#include <glimt/io/gltf/field.h>

namespace glimt::gltf {

/// The item of `list` that has that name, or else that number. Throws an `Error` that lists the choices.
[[nodiscard]] Field choose(const Field& list, const std::string& requested, std::string_view noun);

}  // namespace glimt::gltf
