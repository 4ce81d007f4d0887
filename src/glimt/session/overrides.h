#pragma once

// The steps that take a scene from how it was loaded to how it is seen, in their order.

#include <glimt/session/settings.h>

namespace glimt {

/// Puts the size, the up axis, the filter and the times in place of its own. It is not posed for them.
void override_image(Scene& scene, const Staging& staging);

/// The same for the sample count, the seed and the depth.
void override_sampling(ImageSettings& image, const Sampling& sampling);

/// Leaves it the camera that is asked for, and gives the image that camera's shape unless a size is asked for too.
/// Throws `Error` if there is none of that name.
void settle_camera(Scene& scene, const Staging& staging);

/// Gives a model the studio, and any scene the light and the look that are asked for. Queries leave this out.
void dress(Scene& scene, const Staging& staging, bool is_model);

/// Puts it on the turntable if there is one, and poses it.
void settle_moment(Scene& scene, const Staging& staging, bool is_model);

}  // namespace glimt
