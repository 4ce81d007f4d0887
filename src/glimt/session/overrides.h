#pragma once

// The steps that take a scene from how it was loaded to how it is rendered, in their order.

#include <glimt/session/options.h>

namespace glimt {

/// Applies the size, the crop, the filter and the times. It does not pose the scene.
void apply_image(Scene& scene, const Overrides& overrides);

/// Applies the sample count, the seed and the depth.
void apply_sampling(ImageSettings& image, const Options& options);

/// Leaves it the camera that is asked for, and gives the image that camera's shape unless a size is asked for too.
/// Throws `Error` if there is none of that name.
void apply_camera(Scene& scene, const Overrides& overrides);

/// Gives a model the studio, and any scene the light and the look that are asked for. Queries leave this out.
void apply_lighting(Scene& scene, const Overrides& overrides, bool is_model);

/// Puts it on the turntable if there is one, and poses it.
void apply_time(Scene& scene, const Overrides& overrides, bool is_model);

}  // namespace glimt
