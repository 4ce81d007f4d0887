#pragma once

#include <glimt/io/gltf/budget.h>

namespace glimt::gltf {

/// The buffer view that `packed` holds, as its EXT_ or KHR_meshopt_compression object describes it.
[[nodiscard]] std::string decode_meshopt(std::string_view packed, const Field& description, Budget& budget);

}  // namespace glimt::gltf
