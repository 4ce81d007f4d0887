#include <glimt/base/files.h>
#include <glimt/io/mesh_builder.h>
#include <glimt/io/model_files.h>
#include <glimt/io/ply/ply.h>
#include <glimt/io/ply/tables.h>

namespace glimt {
namespace {

/// Takes the vertices' attributes from `tables`. Those of faces and corners become the attributes of copied vertices.
Mesh make_mesh(ply::Tables& tables, std::vector<std::array<uint32_t, 4>>* quads) {
    Mesh mesh{.normals = std::move(tables.normals), .uvs = std::move(tables.uvs), .colors = std::move(tables.colors)};
    set_positions(mesh, tables.points);
    std::optional<VertexSplitter<Vector2<float>>> by_uv;
    std::optional<VertexSplitter<VertexColor>> by_color;
    if (!tables.corner_uvs.empty()) by_uv.emplace(mesh, mesh.uvs);
    if (!tables.face_colors.empty() && mesh.colors.empty()) by_color.emplace(mesh, mesh.colors);
    const auto vertex_at = [&](size_t face, size_t corner) {
        uint32_t vertex = tables.corners[corner];
        if (by_uv) vertex = by_uv->vertex_with(vertex, tables.corner_uvs[corner]);
        return by_color ? by_color->vertex_with(vertex, tables.face_colors[face]) : vertex;
    };

    if (quads == nullptr) mesh.triangles.reserve(tables.corners.size() - 2 * tables.corner_counts.size());
    PolygonSplitter polygons(mesh);
    for (size_t face = 0, first = 0; face < tables.corner_counts.size(); first += tables.corner_counts[face++]) {
        const auto at = [&](size_t i) { return vertex_at(face, first + i); };
        const uint32_t count = tables.corner_counts[face];
        if (count == 3) {
            mesh.triangles.push_back({at(0), at(1), at(2)});
        } else if (count == 4 && quads != nullptr) {
            quads->push_back({at(0), at(1), at(2), at(3)});
        } else {
            for (size_t i = 0; i < count; ++i) polygons.add_corner(at(i), tables.points[tables.corners[first + i]]);
            polygons.close();
        }
    }
    return mesh;
}

/// A mesh for each texture, and a last one for the faces that have none.
std::vector<Mesh> split_by_texture(Mesh mesh, const ply::Tables& tables) {
    if (tables.face_textures.empty() || tables.textures.empty()) {
        std::vector<Mesh> whole;
        whole.push_back(std::move(mesh));
        return whole;
    }
    std::vector<uint32_t> numbers;
    for (size_t face = 0; face < tables.face_textures.size(); ++face)
        numbers.insert(numbers.end(), tables.corner_counts[face] - 2, tables.face_textures[face]);
    return split_mesh(mesh, numbers, tables.textures.size() + 1);
}

uint32_t add_textured_material(const ply::TextureFile& texture, const std::string& file, ModelFiles& files,
                               SceneBuilder& builder) {
    auto [image, failure] = files.image(texture.name, {file, texture.line});
    if (failure) image = builder.add_placeholder(*failure, mid_grey);
    ImageTexture map{.image = std::move(image)};
    builder.convert_image(map, true);
    const ShaderParam color{grey(1.0f), builder.add_texture(std::move(map))};
    return builder.add_material({.name = texture.name, .surface = DiffuseSurface{.reflectance = color}});
}

}  // namespace

Mesh read_ply(const std::filesystem::path& path, const Warn& warn, std::vector<std::array<uint32_t, 4>>* quads) {
    ply::Tables tables = ply::read_tables(path, read_file(path), warn);
    return make_mesh(tables, quads);
}

Model read_ply_model(const std::filesystem::path& path, std::string bytes, const ModelOptions& /*options*/,
                     SceneBuilder& builder, const Warn& warn) {
    ply::Tables tables = ply::read_tables(path, std::move(bytes), warn);
    ModelFiles files(path, builder, warn);
    for (const auto* list : {&tables.textures, &tables.normal_maps}) {
        for (const auto& [name, line] : *list) files.mention(name, {path.string(), line});
    }
    if (!tables.textures.empty() && tables.uvs.empty() && tables.corner_uvs.empty()) {
        warn({{path.string(), tables.textures[0].line}, "the texture is left out: the mesh has no coordinates for it"});
        tables.textures.clear();
    }
    std::vector<Mesh> meshes = split_by_texture(make_mesh(tables, nullptr), tables);
    Object object;
    for (size_t i = 0; i < meshes.size(); ++i) {
        if (meshes[i].triangles.empty()) continue;
        const uint32_t material = i < tables.textures.size()
                                      ? add_textured_material(tables.textures[i], path.string(), files, builder)
                                      : add_plain_material(!meshes[i].colors.empty(), builder);
        object.parts.push_back({builder.add_shape(std::move(meshes[i])), material});
    }
    return {.objects = {object}};
}

}  // namespace glimt
