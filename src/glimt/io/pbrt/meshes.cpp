#include <glimt/io/mesh_builder.h>
#include <glimt/io/pbrt/displacement.h>
#include <glimt/io/pbrt/meshes.h>
#include <glimt/io/pbrt/textures.h>
#include <glimt/io/ply/ply.h>
#include <glimt/io/subdivision.h>
#include <glimt/scene/positions.h>

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <ranges>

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

Mesh read_positions(Statement& statement) {
    const std::span<const double> p = statement.parameters.numbers("P", Type::Point3);
    if (p.empty()) throw Error(statement.location, R"(a mesh needs "point3 P")");
    std::vector<Point<double>> points;
    for (size_t i = 0; i < p.size(); i += 3) points.push_back({p[i], p[i + 1], p[i + 2]});
    const auto is_in_range = [&](double index) { return index >= 0 && index < static_cast<double>(points.size()); };
    gather_unused(points, statement.parameters.numbers("indices", Type::Integer) | std::views::filter(is_in_range));
    Mesh mesh;
    set_positions(mesh, points);
    return mesh;
}

/// Triangles or patches. A single one needs no indices.
template <size_t Corners>
std::vector<std::array<uint32_t, Corners>> read_faces(Statement& statement, size_t vertex_count) {
    constexpr const char *face = Corners == 3 ? "triangle" : "patch", *corners = Corners == 3 ? "three" : "four";
    const std::span<const double> indices = statement.parameters.numbers("indices", Type::Integer);
    const Location& at = locate(statement, "indices");
    if (indices.empty() && vertex_count != Corners) {
        throw Error(at, fmt::format(R"(a mesh of other than {} vertices needs "integer indices")", corners));
    }
    if (indices.size() % Corners != 0) {
        throw Error(at, fmt::format("each {} takes {} indices, but there are {}", face, corners, indices.size()));
    }
    std::vector<std::array<uint32_t, Corners>> faces(max(indices.size() / Corners, 1));
    std::iota(faces[0].begin(), faces[0].end(), 0);
    for (size_t i = 0; i < indices.size(); ++i) {
        if (indices[i] < 0 || indices[i] >= static_cast<double>(vertex_count)) {
            throw Error(at, fmt::format("index {} is out of the range 0 to {}", indices[i], vertex_count - 1));
        }
        faces[i / Corners][i % Corners] = static_cast<uint32_t>(indices[i]);
    }
    statement.parameters.ignore({"faceIndices"});  // For Ptex, which is reported itself.
    return faces;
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

Mesh read_vertices(Statement& statement) {
    Mesh mesh = read_positions(statement);
    const std::span<const double> n = per_vertex(statement, "N", Type::Normal, mesh.positions.size());
    for (size_t i = 0; i < n.size(); i += 3) {
        mesh.normals.push_back(cast<float>(Normal<double>{n[i], n[i + 1], n[i + 2]}));
    }
    const std::span<const double> uv = per_vertex(statement, "uv", Type::Point2, mesh.positions.size());
    for (size_t i = 0; i < uv.size(); i += 2) {
        mesh.uvs.push_back({static_cast<float>(uv[i]), static_cast<float>(uv[i + 1])});
    }
    return mesh;
}

/// Its faces of four corners are bilinear patches. It is wound as in the file.
FacetedShape load_ply(const std::filesystem::path& path, const Warn& warn) {
    std::vector<Patch> quads;
    Mesh mesh = read_ply(path, warn, &quads);
    mesh.colors = {};
    for (Patch& quad : quads) std::swap(quad[2], quad[3]);
    const Facets facets = add_patches(mesh, quads, false);
    return {std::move(mesh), facets};
}

std::optional<Displacement> read_displacement(Draft& draft, Statement& statement, const Basis<double>& axes) {
    const double edge_length = statement.parameters.number("edgelength", 1, positive);
    if (statement.parameters.find("displacement") == nullptr) return std::nullopt;
    return Displacement{float_param(draft, statement.parameters, "displacement", 0), edge_length, axes,
                        locate(statement, "displacement")};
}

}  // namespace

Mesh read_triangle_mesh(Statement& statement) {
    Mesh mesh = read_vertices(statement);
    mesh.triangles = read_faces<3>(statement, mesh.positions.size());
    const std::span<const double> s = per_vertex(statement, "S", Type::Vector3, mesh.positions.size());
    for (size_t i = 0; i < s.size(); i += 3) {
        mesh.tangents.push_back({cast<float>(Vector<double>{s[i], s[i + 1], s[i + 2]})});
    }
    wind_towards_normals(mesh);
    return mesh;
}

Mesh read_subdivision(Statement& statement) {
    Mesh mesh = read_positions(statement);
    mesh.triangles = read_faces<3>(statement, mesh.positions.size());
    statement.parameters.ignore({"scheme"});
    // pbrt walks round each vertex against the winding, so its normals, and with them the front, are on the other side.
    for (auto& [a, b, c] : mesh.triangles) std::swap(b, c);
    const int levels = statement.parameters.integer("levels", 3, {0, 64});
    return subdivide(std::move(mesh), levels, locate(statement, "levels"));
}

FacetedShape read_bilinear_mesh(Statement& statement) {
    Mesh mesh = read_vertices(statement);
    statement.parameters.ignore({"emissionfilename"});  // It only guides pbrt's sampling.
    const Facets facets = add_patches(mesh, read_faces<4>(statement, mesh.positions.size()), true);
    wind_towards_normals(mesh);
    return {std::move(mesh), facets};
}

FacetedShape read_ply_mesh(Draft& draft, Statement& statement) {
    const std::filesystem::path path = existing_file(draft, file_name(statement), locate(statement, "filename"));
    draft.budget.spend(path, draft.add_source(path), statement.location);
    FacetedShape ply =
        load_ply(path, [&](const Message& message) { draft.tasks.defer([=](const Warn& warn) { warn(message); }); });
    wind_towards_normals(std::get<Mesh>(ply.shape));
    return ply;
}

bool flatten(Mesh& mesh, const Frame<double>& transform, const Location& at) {
    std::vector<Point<double>> points;
    for (const Point<float>& position : mesh.positions) {
        points.push_back(to_world(transform, cast<double>(position) + mesh.offset));
        if (max_component(abs(points.back())) > magnitude_limit) {
            throw Error(at, fmt::format("the mesh reaches above the limit of {}", magnitude_limit));
        }
    }
    mesh = {.uvs = std::move(mesh.uvs), .triangles = std::move(mesh.triangles)};
    set_positions(mesh, points);
    return std::ranges::any_of(mesh.triangles, [&](const std::array<uint32_t, 3>& corners) {
        const auto [a, b, c] = corners;
        return cross(points[b] - points[a], points[c] - points[a]) != Vector<double>{};
    });
}

uint32_t request_ply_mesh(Draft& draft, Statement& statement, const Basis<double>& axes) {
    const std::filesystem::path path = existing_file(draft, file_name(statement), locate(statement, "filename"));
    const std::optional<Displacement> displacement = read_displacement(draft, statement, axes);
    if (!displacement && draft.meshes.contains(path)) return draft.meshes[path];
    draft.budget.spend(path, draft.add_source(path), statement.location);
    const uint32_t index = draft.add_shape(Mesh{});
    if (!displacement) draft.meshes[path] = index;
    draft.tasks.start([&scene = draft.scene, index, path, displacement] {
        std::vector<Message> warnings;
        Mesh mesh = std::get<Mesh>(load_ply(path, [&](const Message& message) { warnings.push_back(message); }).shape);
        if (!displacement) wind_towards_normals(mesh);
        return [&scene, index, displacement, mesh = std::move(mesh),
                warnings = std::move(warnings)](const Warn& warn) mutable {
            for (const Message& message : warnings) warn(message);
            if (displacement) displace(mesh, *displacement, scene, warn);
            scene.shapes[index] = std::move(mesh);
        };
    });
    return index;
}

}  // namespace glimt::pbrt
