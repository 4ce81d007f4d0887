#include <glimt/inspect/benchmark.h>
#include <glimt/io/unit_meshes.h>
#include <glimt/math/pcg32.h>

namespace glimt {
namespace {

/// A torus with ripples, about the z axis.
Mesh rippled_ring(uint32_t around, uint32_t across, double ripples) {
    Mesh mesh;
    for (uint32_t i = 0; i < around; ++i) {
        for (uint32_t j = 0; j < across; ++j) {
            const double u = static_cast<double>(i) / around, v = static_cast<double>(j) / across;
            const SinCos<double> ring = sin_cos_turns(u), tube = sin_cos_turns(v);
            const double thickness = 0.25 + 0.06 * sin_cos_turns(ripples * u + 3 * v).sin;
            const double radius = 0.7 + thickness * tube.cos;
            mesh.positions.push_back(
                cast<float>(Point<double>{radius * ring.cos, radius * ring.sin, thickness * tube.sin}));
            const auto at = [&](uint32_t di, uint32_t dj) { return (i + di) % around * across + (j + dj) % across; };
            mesh.triangles.push_back({at(0, 0), at(1, 0), at(1, 1)});
            mesh.triangles.push_back({at(0, 0), at(1, 1), at(0, 1)});
        }
    }
    return mesh;
}

}  // namespace

Scene bench_scene() {
    Scene scene;
    scene.image = {.width = 320, .height = 180};
    scene.materials = {{.name = "wall", .surface = DiffuseSurface{{grey(0.7f)}}},
                       {.name = "lamp", .surface = DiffuseSurface{{grey(0.0f)}}, .emission = {grey(20.0f)}}};
    const auto add = [&](const char* name, Mesh mesh, uint32_t material, const Frame<double>& placement) {
        scene.objects.push_back({name, {{static_cast<uint32_t>(scene.shapes.size()), material}}, placement});
        scene.shapes.emplace_back(std::move(mesh));
    };
    add("room", unit_box(), 0, {{0, 2, 0}, scaling<double>({5, 2, 5})});
    add("lamp", unit_quad(), 1, {{0, 3.9, 0}, rotation_degrees<double>({1, 0, 0}, 90)});
    Pcg32 random;
    const auto between = [&](double low, double high) { return mix(low, high, next_uniform<double>(random)); };
    for (int i = 0; i < 24; ++i) {
        const Point<double> place{between(-4, 4), between(1, 2.5), between(-4, 1)};
        const Vector<double> axis{between(-1, 1), between(-1, 1), between(-1, 1)};
        add("ring", rippled_ring(128, 32, 4 + i % 8), 0, {place, rotation_degrees(axis, between(0, 180))});
    }
    scene.cameras = {{.name = "camera",
                      .pose = look_at<double>({0, 2, 4.8}, {0, 1.5, 0}, {0, 1, 0}).pose,
                      .projection = Perspective{60}}};
    return scene;
}

}  // namespace glimt
