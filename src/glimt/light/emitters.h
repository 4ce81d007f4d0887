#pragma once

#include <glimt/light/flat.h>
#include <glimt/light/sphere.h>
#include <glimt/scene/placed.h>

#include <vector>

namespace glimt {

/// The glowing shapes that can be sampled. The others (planes, stretched or textured spheres, and surfaces that are
/// partly see-through) light the scene through the BSDFs' rays alone.
struct Emitters {
    std::vector<FlatEmitter<float>> flats;
    std::vector<SphereEmitter<float>> spheres;
    /// For each instance: a sphere's index, or where a mesh's entries in `flat_of_face` begin, or `none`.
    std::vector<uint32_t> of_instance;
    /// An index into `flats`, or `none`.
    std::vector<uint32_t> flat_of_face;
};

[[nodiscard]] Emitters find_emitters(const Scene& scene, std::span<const Placed> parts);

}  // namespace glimt
