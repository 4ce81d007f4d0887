#pragma once

#include <glimt/light/lights.h>

#include "support/chi_square.h"

namespace glimt::test {

/// A scene's lights, as the integrator sees them.
struct Rig {
    Scene scene;
    std::vector<PartInstance> parts;
    Textures textures;
    Lights lights;
};

inline Rig rig_of(Scene scene) {
    Rig rig{std::move(scene), {}, {}, {}};
    rig.parts = place(rig.scene);
    rig.textures = compile_textures(rig.scene, rig.parts, {});
    rig.lights = compile_lights(rig.scene, rig.parts, find_emitters(rig.scene, rig.parts, rig.textures), {},
                                cast<float>(quick_bounds(rig.scene, rig.parts)));
    return rig;
}

inline Rig rig_of(const Light& light) { return rig_of(Scene{.lights = {light}}); }

inline void add_emissive(Scene& scene, Shape shape, const Frame<double>& placement = {},
                         Material material = {.emission = {grey(1.0f)}}) {
    const Part part{static_cast<uint32_t>(scene.shapes.size()), static_cast<uint32_t>(scene.materials.size())};
    scene.objects.push_back({.parts = {part}, .placement = placement});
    scene.shapes.push_back(std::move(shape));
    scene.materials.push_back(std::move(material));
}

inline Rig emissive(Shape shape, const Frame<double>& placement = {}, Material material = {.emission = {grey(1.0f)}}) {
    Scene scene;
    add_emissive(scene, std::move(shape), placement, std::move(material));
    return rig_of(std::move(scene));
}

/// A fan of triangles.
inline Mesh polygon_mesh(std::vector<Point<float>> corners) {
    Mesh mesh{.positions = std::move(corners)};
    for (uint32_t i = 2; i < mesh.positions.size(); ++i) mesh.triangles.push_back({0, i - 1, i});
    return mesh;
}

/// Both lie in z = 1 and face down.
inline Mesh ceiling_square() { return polygon_mesh({{-1, -1, 1}, {-1, 1, 1}, {1, 1, 1}, {1, -1, 1}}); }
inline Mesh ceiling_triangle() { return polygon_mesh({{-1, -0.5f, 1}, {0.2f, 1, 1}, {1, -1, 1}}); }

inline LightSample<float> light_at(const Rig& rig, Point<float> from, Vector2<float> u = {}, uint32_t member = 0,
                                   size_t set = 0) {
    return sample<float>(rig.lights, rig.lights.sets.at(set), rig.textures, {from}, 0, member, u);
}

/// Of red light on a surface that faces `normal`, by sampling every set.
inline double irradiance(const Rig& rig, Point<float> from, Vector<float> normal = {0, 0, 1}) {
    constexpr int count = 17711;
    double sum = 0;
    for (size_t set = 0; set < rig.lights.sets.size(); ++set) {
        for (int i = 0; i < count; ++i) {
            const Vector<float> u = even_point(i, count);
            const LightSample<float> s = light_at(rig, from, {u.x, u.y}, static_cast<uint32_t>(u.z * 0x1p32), set);
            if (s.weight.r != 0) sum += s.weight.r * max(dot(s.direction, normal), 0.0f);
        }
    }
    return sum / count;
}

/// Sums `emitter_pdf` over the shapes that a ray meets, which are found here in double.
inline float pdf_of_hits(const Rig& rig, Point<float> from, Vector<float> direction) {
    const Point<double> origin = cast<double>(from);
    const Vector<double> w = normalize(cast<double>(direction));
    float sum = 0;
    for (uint32_t instance = 0; instance < rig.parts.size(); ++instance) {
        const Frame<double>& placement = rig.parts[instance].placement;
        const auto* mesh = std::get_if<Mesh>(&rig.scene.shapes[rig.parts[instance].shape]);
        if (mesh == nullptr) {
            const Vector<double> to_center = placement.origin - origin;
            if (dot(to_center, w) > 0 && length(cross(to_center, w)) < length(placement.axes.x)) {
                sum += emitter_pdf<float>(rig.lights, instance, none, from, 1);
            }
            continue;
        }
        for (uint32_t face = 0; face < mesh->triangles.size(); ++face) {
            const Triangle<double> corners = world_triangle(*mesh, face, placement);
            const Vector<double> a = corners.a - origin, b = corners.b - origin, c = corners.c - origin;
            const double volume = triple_product(a, b, c);
            const Vector<double> shares =
                Vector<double>{triple_product(w, b, c), triple_product(a, w, c), triple_product(a, b, w)} / volume;
            if (shares.x < 0 || shares.y < 0 || shares.z < 0) continue;
            const auto distance = static_cast<float>(1 / (shares.x + shares.y + shares.z));
            sum += emitter_pdf<float>(rig.lights, instance, face, from, distance);
            break;
        }
    }
    return sum;
}

/// The p-value for the first set's samples having the density `pdf`.
inline double chi_square_of_light(const Rig& rig, Point<float> from, const std::function<float(Vector<float>)>& pdf,
                                  Cap cap = {}) {
    const auto draw = [&](Uniforms& uniforms) {
        const Vector2<float> u = uniforms.in_square();
        const LightSample<float> s = light_at(rig, from, u, uniforms.word());
        return s.pdf > 0 ? std::optional(s.direction) : std::nullopt;
    };
    return chi_square_on_sphere(draw, pdf, cap);
}

inline double chi_square_of_emitters(const Rig& rig, Point<float> from, Cap cap = {}) {
    return chi_square_of_light(rig, from, [&](Vector<float> w) { return pdf_of_hits(rig, from, w); }, cap);
}

/// Dim, with a slope and two bright patches, one of them on the border.
inline std::shared_ptr<const Image> patchy_sky(int width, int height) {
    std::vector<float> values;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const bool is_bright = (x == 0 && y == height / 2) || (x == width / 3 && y < 2);
            values.push_back(is_bright ? 20 : static_cast<float>(x + y) / 8);
        }
    }
    return std::make_shared<Image>(Image{width, height, 1, std::move(values)});
}

}  // namespace glimt::test
