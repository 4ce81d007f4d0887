#pragma once

#include <glimt/accel/accelerator.h>

#include <optional>
#include <string>
#include <vector>

namespace glimt {

/// An accelerator and an instruction set, to be checked or timed.
struct Contestant {
    AcceleratorKind kind{};
    /// The instruction set of our BVH. Embree picks its own.
    std::optional<Isa> isa;
};

/// Our BVH with every instruction set that the CPU has, newest first, then Embree in both modes.
inline std::vector<Contestant> contestants() {
    std::vector<Contestant> list{{AcceleratorKind::Embree, {}}, {AcceleratorKind::FastEmbree, {}}};
    for (const Isa isa : every_isa) {
        if (is_supported(isa)) list.insert(list.begin(), {AcceleratorKind::Bvh, isa});
    }
    return list;
}

inline std::string name_of(const Contestant& contestant) {
    std::string name(name_of(contestant.kind));
    if (contestant.isa) name.append(" ").append(name_of(*contestant.isa));
    return name;
}

inline std::unique_ptr<Accelerator> make_accelerator(const Contestant& contestant, const Primitives& primitives) {
    return make_accelerator(contestant.kind, primitives, contestant.isa.value_or(Isa::Portable));
}

/// The number of primitives that brute force tests for each ray; at least 1.
inline size_t placed_count(const Primitives& primitives) {
    size_t count = 1 + primitives.world_faces.count + primitives.analytics.size();
    for (const MeshCopy& copy : primitives.copies) count += primitives.shared_meshes[copy.mesh].count;
    return count;
}

}  // namespace glimt
