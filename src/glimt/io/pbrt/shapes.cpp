#include <glimt/io/mesh_builder.h>
#include <glimt/io/pbrt/shapes.h>
#include <glimt/io/ply/ply.h>

#include <fmt/core.h>

namespace glimt::pbrt {
namespace {

/// In pbrt the vertex normals, if there are any, say which side is the front; for us the winding does.
void wind_towards_normals(Mesh& mesh) {
    if (mesh.normals.empty()) return;
    const auto position = [&](uint32_t i) { return cast<double>(mesh.positions[i]); };
    const auto normal = [&](uint32_t i) { return cast<double>(mesh.normals[i]); };
    for (auto& [a, b, c] : mesh.triangles) {
        const Vector<double> front = cross(position(b) - position(a), position(c) - position(a));
        if (dot(front, normal(a) + normal(b) + normal(c)) < 0) std::swap(b, c);
    }
}

std::vector<std::array<uint32_t, 3>> read_triangles(Statement& statement, size_t vertex_count) {
    const std::span<const double> indices = statement.parameters.numbers("indices", Type::Integer);
    const Location& at = locate(statement, "indices");
    if (indices.empty() && vertex_count == 3) return {{0, 1, 2}};
    if (indices.empty()) throw Error(at, "a mesh of other than three vertices needs \"integer indices\"");
    if (indices.size() % 3 != 0) {
        throw Error(at, fmt::format("each triangle takes three indices, but there are {}", indices.size()));
    }
    std::vector<std::array<uint32_t, 3>> triangles(indices.size() / 3);
    for (size_t i = 0; i < indices.size(); ++i) {
        if (indices[i] < 0 || indices[i] >= static_cast<double>(vertex_count)) {
            throw Error(at, fmt::format("index {} is out of the range 0 to {}", indices[i], vertex_count - 1));
        }
        triangles[i / 3][i % 3] = static_cast<uint32_t>(indices[i]);
    }
    return triangles;
}

/// The numbers of a parameter that is absent or has a value for each vertex.
std::span<const double> per_vertex(Statement& statement, const char* name, Type type, size_t vertex_count) {
    const std::span<const double> numbers = statement.parameters.numbers(name, type);
    if (const size_t count = numbers.size() / facts_of(type).width; count != 0 && count != vertex_count) {
        throw Error(locate(statement, name),
                    fmt::format("\"{}\" needs a value for each of {} vertices, but has {}", name, vertex_count, count));
    }
    return numbers;
}

Mesh read_triangle_mesh(Statement& statement) {
    const std::span<const double> p = statement.parameters.numbers("P", Type::Point3);
    if (p.empty()) throw Error(statement.location, "a triangle mesh needs \"point3 P\"");
    std::vector<Point<double>> points;
    for (size_t i = 0; i < p.size(); i += 3) points.push_back({p[i], p[i + 1], p[i + 2]});

    Mesh mesh;
    set_positions(mesh, points);
    mesh.triangles = read_triangles(statement, points.size());
    const std::span<const double> n = per_vertex(statement, "N", Type::Normal, points.size());
    for (size_t i = 0; i < n.size(); i += 3)
        mesh.normals.push_back(cast<float>(Normal<double>{n[i], n[i + 1], n[i + 2]}));
    const std::span<const double> uv = per_vertex(statement, "uv", Type::Point2, points.size());
    for (size_t i = 0; i < uv.size(); i += 2)
        mesh.uvs.push_back({static_cast<float>(uv[i]), static_cast<float>(uv[i + 1])});
    statement.parameters.ignore({"faceIndices"});  // For Ptex, which is reported itself.
    wind_towards_normals(mesh);
    return mesh;
}

/// A file that is named again becomes an instance.
uint32_t request_ply_mesh(Draft& draft, const std::filesystem::path& path) {
    if (const auto known = draft.meshes.find(path); known != draft.meshes.end()) return known->second;
    draft.scene.sources.push_back(path.string());
    const uint32_t index = draft.meshes[path] = draft.add_shape(Mesh{});
    draft.backlog.start([&scene = draft.scene, index, path] {
        std::vector<Message> warnings;
        Mesh mesh = read_ply(path, [&](const Message& message) { warnings.push_back(message); });
        wind_towards_normals(mesh);
        return [&scene, index, mesh = std::move(mesh), warnings = std::move(warnings)](const Warn& warn) mutable {
            for (const Message& message : warnings) warn(message);
            scene.shapes[index] = std::move(mesh);
        };
    });
    return index;
}

ExactSphere read_sphere(Draft& draft, Statement& statement) {
    Parameters& parameters = statement.parameters;
    const double radius = parameters.number("radius", 1, positive);
    const double z_min = parameters.number("zmin", -radius);
    const double z_max = parameters.number("zmax", radius);
    if (parameters.number("phimax", 360) < 360 || min(z_min, z_max) > -radius || max(z_min, z_max) < radius) {
        draft.backlog.warn(statement.location, "partial spheres are not supported; the whole sphere is used");
    }
    return {radius};
}

}  // namespace

std::optional<uint32_t> read_shape(Draft& draft, Statement& statement) {
    const std::string& kind = statement.strings[0];
    if (kind == "plymesh") return request_ply_mesh(draft, named_file(draft, statement));
    if (kind == "trianglemesh") return draft.add_shape(read_triangle_mesh(statement));
    if (kind == "sphere") return draft.add_shape(read_sphere(draft, statement));
    if (kind == "loopsubdiv") {
        substitute(draft, statement, kind, {kind}, "its control mesh is used");
        return draft.add_shape(read_triangle_mesh(statement));
    }
    substitute(draft, statement, kind, {"bilinearmesh", "curve", "cylinder", "disk"}, "it is left out");
    return std::nullopt;
}

}  // namespace glimt::pbrt
