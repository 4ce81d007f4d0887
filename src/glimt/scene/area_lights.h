#pragma once

#include <glimt/scene/scene.h>

namespace glimt {

/// Appends an emissive object for each area light, which is how the renderer knows them. Call it before `pose`.
void add_area_light_objects(Scene& scene);
void remove_area_light_objects(Scene& scene);

}  // namespace glimt
