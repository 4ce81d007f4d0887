#pragma once

#include <glimt/accel/accelerator.h>

#include <optional>
#include <string>
#include <vector>

namespace glimt {

/// An accelerator and an instruction set, to be checked or timed.
struct Backend {
    AcceleratorKind kind{};
    /// The instruction set of our BVH. Embree picks its own.
    std::optional<Isa> isa;
};

/// Our BVH with every instruction set that the CPU has, newest first, then Embree in both modes.
inline std::vector<Backend> backends() {
    std::vector<Backend> list{{AcceleratorKind::Embree, {}}, {AcceleratorKind::FastEmbree, {}}};
    for (const Isa isa : every_isa) {
        if (is_supported(isa)) list.insert(list.begin(), {AcceleratorKind::Bvh, isa});
    }
    return list;
}

inline std::string name_of(const Backend& backend) {
    std::string name(name_of(backend.kind));
    if (backend.isa) name.append(" ").append(name_of(*backend.isa));
    return name;
}

inline std::unique_ptr<Accelerator> make_accelerator(const Backend& backend, const Primitives& primitives) {
    return make_accelerator(backend.kind, primitives, backend.isa.value_or(Isa::Portable));
}

/// The number of primitives that brute force tests for each ray; at least 1.
inline size_t placed_count(const Primitives& primitives) {
    size_t count = 1 + primitives.world_faces.count + primitives.analytics.size();
    for (const MeshInstance& inst : primitives.mesh_instances) count += primitives.shared_meshes[inst.mesh].count;
    for (const MeshInstance& inst : primitives.curve_instances) count += primitives.curves[inst.mesh].points.size();
    return count;
}

}  // namespace glimt
