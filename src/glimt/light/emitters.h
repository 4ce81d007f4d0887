#pragma once

#include <glimt/light/flat.h>
#include <glimt/light/quadric.h>
#include <glimt/light/sphere.h>
#include <glimt/scene/part_instance.h>

#include <vector>

namespace glimt {

/// The emissive shapes that are sampled. The others (planes, the insides of whole spheres, meshes that deform while
/// the shutter is open, and triangles whose textures seem black) light the scene through the BSDFs' rays alone.
struct Emitters {
    std::vector<FlatEmitter<float>> flats;
    std::vector<FlatPattern<float>> patterns;
    /// Those that are whole, round, opaque and even. Other spheres are among the quadrics.
    std::vector<SphereEmitter<float>> spheres;
    std::vector<QuadricEmitter<float>> quadrics;
    /// For each instance: an index into `spheres`, or where a mesh's entries in `flat_of_face` begin, or `none`.
    std::vector<uint32_t> of_instance;
    /// For each instance: an index into `quadrics`, or `none`.
    std::vector<uint32_t> quadric_of_instance;
    /// An index into `flats`, or `none`.
    std::vector<uint32_t> flat_of_face;
};

[[nodiscard]] Emitters find_emitters(const Scene& scene, std::span<const PartInstance> parts, const Textures& textures);

}  // namespace glimt
