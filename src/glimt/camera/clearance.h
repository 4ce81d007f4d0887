#pragma once

#include <glimt/camera/view.h>
#include <glimt/scene/part_instance.h>

namespace glimt {

/// A depth before which no ray of the view hits anything, even after rounding to `float`. The parts are relative to
/// `world_origin`. It is 0 for a wide view, whose pixel footprints grow as fast as its rays' errors.
[[nodiscard]] double clear_depth(const View<double>& view, const Scene& scene, std::span<const PartInstance> parts,
                                 Point<double> world_origin);

}  // namespace glimt
