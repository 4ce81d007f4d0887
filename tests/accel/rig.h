#pragma once

#include <glimt/inspect/backend.h>
#include <glimt/math/pcg32.h>
#include <glimt/sampling/warp.h>

#include <memory>
#include <vector>

namespace glimt::test {

/// Shapes made ready for accelerators, without recentring.
struct Rig {
    Rig() { scene.materials.emplace_back(); }

    /// Gives the shape's index.
    uint32_t add(Shape shape, const Frame<double>& placement = {}) {
        scene.shapes.push_back(std::move(shape));
        const auto index = static_cast<uint32_t>(scene.shapes.size() - 1);
        repeat(index, placement);
        return index;
    }
    void repeat(uint32_t shape, const Frame<double>& placement) {
        scene.objects.push_back({"", {{shape, 0}}, placement});
    }
    const Primitives& compile() { return primitives = compile_primitives(scene, place(scene), textures); }

    Scene scene;
    Textures textures;
    Primitives primitives;
};

inline std::vector<Backend> our_bvhs() {
    std::vector<Backend> ours = backends();
    std::erase_if(ours, [](const Backend& backend) { return backend.kind != AcceleratorKind::Bvh; });
    return ours;
}

inline const Backend brute_force{AcceleratorKind::Brute, {}};

struct Answers {
    std::vector<Hit<float>> hits;
    std::vector<bool> blocked;
};

inline Answers ask(const Backend& backend, const Primitives& primitives, std::span<const Query<float>> queries,
                   HitRules rules = {}) {
    const auto accelerator = make_accelerator(backend, primitives);
    const FlushDenormals flush;
    std::vector<Hit<float>> hits(queries.size());
    const auto blocked = std::make_unique<bool[]>(queries.size());  // NOLINT(modernize-avoid-c-arrays)
    accelerator->intersect(queries, rules, hits.data());
    if (backend.kind == AcceleratorKind::Brute) {  // It would only do the same work again.
        for (size_t i = 0; i < hits.size(); ++i) blocked[i] = hits[i].instance != none;
    } else {
        accelerator->occlude(queries, rules, blocked.get());
    }
    return {hits, std::vector<bool>(blocked.get(), blocked.get() + queries.size())};
}

inline Vector<double> any_direction(Pcg32& random) {
    return sample_cone<double>({next_uniform<double>(random), next_uniform<double>(random)}, 2);
}

/// A closed mesh about the origin, between radius 1 and 1 + `roughness`.
inline Mesh lumpy_ball(uint32_t rings, uint32_t around, double roughness, Pcg32& random) {
    Mesh mesh;
    const auto add = [&](Vector<double> direction) {
        mesh.positions.push_back(as<Point>(cast<float>(direction * (1 + roughness * next_uniform<double>(random)))));
    };
    for (uint32_t ring = 0; ring < rings; ++ring) {
        const SinCos<double> polar = sin_cos_turns(0.5 * (ring + 1) / (rings + 1));
        for (uint32_t i = 0; i < around; ++i) {
            const Vector2<double> xy = on_circle(polar.sin, static_cast<double>(i) / around);
            add({xy.x, xy.y, polar.cos});
        }
    }
    add({0, 0, 1});
    add({0, 0, -1});
    const auto at = [&](uint32_t ring, uint32_t i) { return ring * around + i % around; };
    for (uint32_t i = 0; i < around; ++i) {
        mesh.triangles.push_back({rings * around, at(0, i), at(0, i + 1)});
        mesh.triangles.push_back({rings * around + 1, at(rings - 1, i + 1), at(rings - 1, i)});
        for (uint32_t ring = 0; ring + 1 < rings; ++ring) {
            mesh.triangles.push_back({at(ring, i), at(ring + 1, i), at(ring + 1, i + 1)});
            mesh.triangles.push_back({at(ring, i), at(ring + 1, i + 1), at(ring, i + 1)});
        }
    }
    return mesh;
}

}  // namespace glimt::test
