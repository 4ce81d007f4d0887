#include <glimt/displacement/offset.h>
#include <glimt/math/elementary.h>
#include <glimt/scene/part_instance.h>

#include <algorithm>
#include <numeric>

namespace glimt {
namespace {

struct VertexName {
    uint32_t mesh, index;
};

/// The vertices of each place.
class Places {
  public:
    explicit Places(const WeldedMeshes& welded) : ends_(welded.place_count + 1) {
        for (const std::vector<uint32_t>& places : welded.places) {
            for (const uint32_t place : places) ++ends_[place + 1];
        }
        std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
        vertices_.resize(ends_.back());
        for (uint32_t mesh = 0; mesh < welded.places.size(); ++mesh) {
            for (uint32_t index = 0; const uint32_t place : welded.places[mesh])
                vertices_[ends_[place]++] = {mesh, index++};
        }
        ends_.pop_back();
    }

    void for_each(auto visit) const {
        for (uint32_t first = 0; const uint32_t end : ends_) {
            visit(std::span(vertices_).subspan(first, end - first));
            first = end;
        }
    }

  private:
    std::vector<uint32_t> ends_;
    std::vector<VertexName> vertices_;
};

/// Over a vertex's triangles: their angles there, and their unit normals times those.
struct Fan {
    float angle = 0;
    Vector<float> normal{};
};

std::vector<Fan> fans_of(const Mesh& mesh) {
    std::vector<Fan> fans(mesh.positions.size());
    for (const std::array<uint32_t, 3>& corners : mesh.triangles) {
        const auto side = [&](size_t k) {
            return cast<double>(mesh.positions[corners[(k + 1) % 3]] - mesh.positions[corners[k % 3]]);
        };
        const Vector<double> across = cross(side(0), side(1));
        const double twice_area = length(across);
        for (size_t k = 0; k < 3 && twice_area > 0; ++k) {
            const float angle = arctan2(1.0f, static_cast<float>(-dot(side(k), side(k + 2)) / twice_area));
            Fan& fan = fans[corners[k]];
            fan = {fan.angle + angle, fan.normal + cast<float>(across / twice_area) * angle};
        }
    }
    return fans;
}

std::vector<std::vector<Fan>> fans_of(const WeldedMeshes& welded) {
    std::vector<std::vector<Fan>> fans(welded.meshes.size());
    std::ranges::transform(welded.meshes, fans.begin(), [](const Mesh* mesh) { return fans_of(*mesh); });
    return fans;
}

}  // namespace

void complete_normals(Mesh& mesh) {
    mesh.normals.resize(mesh.positions.size());
    for (Normal<float>& normal : mesh.normals) normal = direction_of(normal);
    const auto copy_last = [](auto& values, uint32_t vertex) {
        if (!values.empty()) values.push_back(values[vertex]);
    };
    for (size_t i = 0; i < mesh.triangles.size(); ++i) {
        const Normal<float> own = cast<float>(direction_of(as<Normal>(area_normal(world_triangle(mesh, i, {})))));
        for (uint32_t& corner : mesh.triangles[i]) {
            const Normal<float> given = mesh.normals[corner];
            if (given != Normal<float>{} && dot(given, own) >= 0) continue;
            mesh.normals.push_back(given != Normal<float>{} ? -given : own);
            copy_last(mesh.positions, corner);
            copy_last(mesh.uvs, corner);
            copy_last(mesh.colors, corner);
            copy_last(mesh.tangents, corner);
            for (std::vector<Vector2<float>>& uvs : mesh.more_uvs) copy_last(uvs, corner);
            corner = static_cast<uint32_t>(mesh.positions.size() - 1);
        }
    }
}

void offset_meshes(const WeldedMeshes& welded, std::span<const std::vector<float>> heights, const Basis<double>& axes) {
    const Basis<double> back = inverse(axes).value_or(Basis<double>{});
    const Places places(welded);
    const std::vector<std::vector<Fan>> before = fans_of(welded);
    const auto normal_of = [&](VertexName vertex) {
        return direction_of(welded.meshes[vertex.mesh]->normals[vertex.index]);
    };
    places.for_each([&](std::span<const VertexName> vertices) {
        Vector<double> normal{};
        double height = 0, angles = 0;
        for (const auto [mesh, index] : vertices) {
            const double angle = before[mesh][index].angle;
            const Normal<double> own = cast<double>(normal_of({mesh, index}));
            const Vector<double> placed = as<Vector>(direction_of(to_world(axes, own)));
            normal = normal + placed * (dot(to_world(back, placed), own) < 0 ? -angle : angle);
            height += heights[mesh][index] * angle;
            angles += angle;
        }
        if (!(angles > 0)) return;
        // A sharp edge moves at most three times as far as its faces.
        const Vector<double> mitre = normal / angles / max(length_squared(normal / angles), 1.0 / 9);
        const Vector<float> shift = cast<float>(to_world(back, mitre * (height / angles)));
        for (const auto [mesh, index] : vertices)
            welded.meshes[mesh]->positions[index] = welded.meshes[mesh]->positions[index] + shift;
    });

    // A seam between vertices that had the same normal must not show.
    const std::vector<std::vector<Fan>> after = fans_of(welded);
    std::vector<Normal<float>> turned;
    places.for_each([&](std::span<const VertexName> vertices) {
        constexpr size_t most_neighbours = 256;  // Bounds the work at a cone's tip.
        turned.clear();
        for (const VertexName vertex : vertices) {
            Vector<float> was{}, is{};
            for (const VertexName other : vertices.size() <= most_neighbours ? vertices : std::span(&vertex, 1)) {
                if (dot(normal_of(vertex), normal_of(other)) < 0.9999f) continue;
                was = was + before[other.mesh][other.index].normal;
                is = is + after[other.mesh][other.index].normal;
            }
            turned.push_back(normal_of(vertex) + as<Normal>(direction_of(is) - direction_of(was)));
        }
        for (size_t i = 0; const auto [mesh, index] : vertices) welded.meshes[mesh]->normals[index] = turned[i++];
    });
}

}  // namespace glimt
