#pragma once

#include <glimt/image/picture.h>
#include <glimt/scene/scene.h>

namespace glimt {

/// Gives a picture what its EXR header says: the samples, the crop, the cameras, and the names of the ids if it has
/// that pass.
void add_notes(Picture& picture, const Scene& scene, int samples);

}  // namespace glimt
