#pragma once

#include <glimt/image/picture.h>
#include <glimt/scene/scene.h>

namespace glimt {

/// Adds a picture's EXR metadata: the sample count, the crop, the cameras, and the names for an id pass.
void add_notes(Picture& picture, const Scene& scene, int samples, bool with_ids);

}  // namespace glimt
