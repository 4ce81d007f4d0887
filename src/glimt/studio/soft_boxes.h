#pragma once

#include <glimt/image/image.h>

namespace glimt {

/// The studio's light, as a latitude-longitude map for a camera that looks at its middle: white soft boxes in a grey
/// room. A white surface that faces the brightest way has a radiance of about 1.
[[nodiscard]] Image soft_box_map();

}  // namespace glimt
