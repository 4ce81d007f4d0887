#pragma once

#include <glimt/io/pbrt/draft.h>

namespace glimt::pbrt {

/// The thin-lens approximation of a lens system. In metres, as pbrt takes a scene's unit to be.
struct ThinLens {
    double focal_length;
    /// Of the entrance pupil.
    double radius;
};

/// From the "lensfile" and "aperturediameter" of a "realistic" camera. Nothing if there is no such file, or if its
/// lenses form no image.
[[nodiscard]] std::optional<ThinLens> read_lens_system(Draft& draft, Statement& statement);

}  // namespace glimt::pbrt
