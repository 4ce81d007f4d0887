#pragma once

#include <glimt/render/renderer.h>
#include <glimt/render/request.h>

namespace glimt {

/// Those of the request's passes that come from what `RayCaster::pick` finds at each pixel's centre. The pixels of
/// other shards stay 0.
[[nodiscard]] std::map<PassLayer, Image> data_passes(const Renderer& renderer, const Request& request);

}  // namespace glimt
