#include <glimt/geometry/triangle.h>
#include <glimt/io/pbrt/displacement.h>
#include <glimt/io/scene_builder.h>
#include <glimt/scene/texture_graph.h>
#include <glimt/texture/texture.h>

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace glimt::pbrt {
namespace {

/// As in pbrt, a vertex's triangles all count the same.
void average_face_normals(Mesh& mesh) {
    mesh.normals.assign(mesh.positions.size(), {});
    for (size_t i = 0; i < mesh.triangles.size(); ++i) {
        const Normal<float> normal = cast<float>(unit_normal(world_triangle(mesh, i, {})));
        for (const uint32_t corner : mesh.triangles[i]) mesh.normals[corner] = mesh.normals[corner] + normal;
    }
    for (Normal<float>& normal : mesh.normals) normal = direction_of(normal);
}

/// An estimate of how many triangles `halve_long_edges` produces, slivers included.
double count_after_halving(const Mesh& mesh, const Basis<double>& axes, double edge_length) {
    double count = 0;
    for (size_t i = 0; i < mesh.triangles.size(); ++i) {
        const Triangle<double> face = world_triangle(mesh, i, {{}, axes});
        const double longest = max(length(face.b - face.a), max(length(face.c - face.b), length(face.a - face.c)));
        count += longest < edge_length ? 0 : 3 * square(longest / edge_length);
    }
    return count;
}

/// Each triangle is cut across its longest side until all are shorter. Neighbours cut their shared edge alike.
void halve_long_edges(Mesh& mesh, const Basis<double>& axes, double edge_length) {
    const auto length_of = [&](uint32_t a, uint32_t b) {
        const Point<double> from = cast<double>(mesh.positions[a]), to = cast<double>(mesh.positions[b]);
        const double size = max(max_component(max(abs(from), abs(to))), std::numeric_limits<float>::min());
        const bool can_be_halved = max_component(abs(to - from)) > 16 * roundoff<float> * size;
        return can_be_halved ? length(to_world(axes, to - from)) : 0;
    };
    std::unordered_map<uint64_t, uint32_t> middles;
    const auto middle_of = [&](uint32_t a, uint32_t b) {
        const auto [entry, is_new] =
            middles.try_emplace(uint64_t{min(a, b)} << 32 | max(a, b), static_cast<uint32_t>(mesh.positions.size()));
        if (is_new) {
            mesh.positions.push_back(mesh.positions[a] + (mesh.positions[b] - mesh.positions[a]) * 0.5f);
            mesh.normals.push_back(direction_of(mesh.normals[a] + mesh.normals[b]));
            mesh.uvs.push_back((mesh.uvs[a] + mesh.uvs[b]) * 0.5f);
        }
        return entry->second;
    };
    std::vector<std::array<uint32_t, 3>> waiting(mesh.triangles.rbegin(), mesh.triangles.rend());
    mesh.triangles.clear();
    while (!waiting.empty()) {
        const std::array<uint32_t, 3> v = waiting.back();
        waiting.pop_back();
        const std::array lengths{length_of(v[0], v[1]), length_of(v[1], v[2]), length_of(v[2], v[0])};
        const auto k = static_cast<size_t>(std::ranges::max_element(lengths) - lengths.begin());
        if (lengths[k] < edge_length) {
            mesh.triangles.push_back(v);
        } else {
            const uint32_t a = v[k], b = v[(k + 1) % 3], c = v[(k + 2) % 3], middle = middle_of(a, b);
            waiting.insert(waiting.end(), {{middle, b, c}, {a, middle, c}});
        }
    }
}

/// A scene of only the textures that `param` is made of, with whole images. `param` is renumbered for it.
Scene textures_of(ShaderParam& param, Scene& scene) {
    std::vector<uint32_t> used = textures_below(scene.textures, param.texture);
    std::ranges::sort(used);  // A texture must come after its inputs.
    const auto renumber = [&](uint32_t& index, bool /*has_effect*/) {
        index = static_cast<uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
    };
    Scene part;
    for (const uint32_t index : used) {
        if (auto* map = std::get_if<ImageTexture>(&scene.textures[index])) map->image = whole_image(*map);
        for_each_texture(part.textures.emplace_back(scene.textures[index]), renumber);
    }
    if (param.texture) renumber(*param.texture, true);
    return part;
}

}  // namespace

void displace(Mesh& mesh, const Displacement& displacement, Scene& scene, const Warn& warn) {
    constexpr int triangle_limit = 1 << 25;
    if (mesh.uvs.empty()) throw Error(displacement.location, "a mesh needs texture coordinates to be displaced");
    double edge_length = displacement.edge_length;
    while (count_after_halving(mesh, displacement.axes, edge_length) > triangle_limit) edge_length *= 2;
    if (edge_length > displacement.edge_length) {
        warn({displacement.location, fmt::format("the displaced mesh may pass the limit of {} triangles; its "
                                                 "\"edgelength\" is raised to {:.3g}",
                                                 triangle_limit, edge_length)});
    }
    if (mesh.normals.empty()) average_face_normals(mesh);
    halve_long_edges(mesh, displacement.axes, edge_length);

    ShaderParam param = displacement.height;
    const Scene part = textures_of(param, scene);
    const Textures textures = compile_textures(part, {}, {});
    const ParamRecord<float> height = compile(param);
    for (size_t i = 0; i < mesh.positions.size(); ++i) {
        const Point<float> position = mesh.positions[i] + cast<float>(mesh.offset);
        const float rise = mean(evaluate(height, textures, {.position = position, .uv = mesh.uvs[i]}));
        mesh.positions[i] = mesh.positions[i] + as<Vector>(mesh.normals[i]) * rise;
        if (!is_finite(mesh.positions[i])) throw Error(displacement.location, "the displacement is not finite");
    }
    average_face_normals(mesh);
}

}  // namespace glimt::pbrt
