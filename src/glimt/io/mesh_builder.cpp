#include <glimt/geometry/polygon.h>
#include <glimt/io/mesh_builder.h>

namespace glimt {

Error too_many_corners(const Location& at) {
    return {at, "a face has more than the limit of " + std::to_string(corner_limit) + " corners",
            "export it as triangles"};
}

Message bad_vertex(const Location& at, const std::string& vertex) {
    return {at, vertex + " is not finite; the faces that use such a vertex are left out"};
}

Error no_finite_faces(const Location& at) { return {at, "every face has a corner that is not a finite number"}; }

void PolygonSplitter::close() {
    if (vertices_.size() == 3) {
        mesh_.triangles.push_back({vertices_[0], vertices_[1], vertices_[2]});
    } else {
        for (const auto& [a, b, c] : triangulate(outline_))
            mesh_.triangles.push_back({vertices_[a], vertices_[b], vertices_[c]});
    }
    vertices_.clear();
    outline_.clear();
}

uint32_t copy_vertex(const Mesh& from, uint32_t vertex, Mesh& to) {
    const auto copy = [vertex](const auto& source, auto& target) {
        if (!source.empty()) target.push_back(source[vertex]);
    };
    copy(from.positions, to.positions);
    copy(from.normals, to.normals);
    copy(from.uvs, to.uvs);
    copy(from.colors, to.colors);
    copy(from.tangents, to.tangents);
    to.more_uvs.resize(from.more_uvs.size());
    for (size_t set = 0; set < from.more_uvs.size(); ++set) copy(from.more_uvs[set], to.more_uvs[set]);
    return static_cast<uint32_t>(to.positions.size() - 1);
}

std::vector<Mesh> split_mesh(const Mesh& mesh, std::span<const uint32_t> numbers, size_t count) {
    struct Copy {
        uint32_t number = std::numeric_limits<uint32_t>::max(), index = 0;
    };
    std::vector<Copy> latest(mesh.positions.size());
    std::vector<Mesh> meshes(count, Mesh{.offset = mesh.offset});
    for (size_t i = 0; i < mesh.triangles.size(); ++i) {
        Mesh& part = meshes[numbers[i]];
        for (uint32_t& vertex : part.triangles.emplace_back(mesh.triangles[i])) {
            if (latest[vertex].number != numbers[i]) latest[vertex] = {numbers[i], copy_vertex(mesh, vertex, part)};
            vertex = latest[vertex].index;
        }
    }
    return meshes;
}

}  // namespace glimt
