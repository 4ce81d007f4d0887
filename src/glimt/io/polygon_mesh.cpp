#include <glimt/io/mesh_builder.h>
#include <glimt/io/polygon_mesh.h>
#include <glimt/io/scene_builder.h>

namespace glimt {
namespace {

/// Gives one vertex to the corners that share a point and all their attributes.
class CornerWelder {
  public:
    CornerWelder(const PolygonMesh& polygons, const Mesh& rounded)
        : polygons_(polygons), rounded_(rounded), latest_(polygons.points.size(), unused) {
        for (const Primvar* primvar : {&polygons.normals, &polygons.colors}) {
            if (primvar->is_per_corner && !primvar->values.empty()) varying_.push_back(primvar);
        }
        for (const Primvar& uvs : polygons.uvs) {
            if (uvs.is_per_corner) varying_.push_back(&uvs);
        }
    }

    Triangulation triangulate(std::span<const uint32_t> faces) {
        Triangulation result{{.offset = rounded_.offset}};
        result.mesh.triangles.reserve(faces.size());
        PolygonSplitter splitter(result.mesh);
        for (const uint32_t face : faces) {
            for (uint32_t corner = polygons_.starts[face]; corner < polygons_.starts[face + 1]; ++corner)
                splitter.add_corner(vertex_of(corner, result.corners), polygons_.points[polygons_.indices[corner]]);
            splitter.close();
        }
        for (const uint32_t corner : result.corners) latest_[polygons_.indices[corner]] = unused;
        earlier_.clear();
        add_vertices(result);
        return result;
    }

  private:
    static constexpr uint32_t unused = UINT32_MAX;

    uint32_t vertex_of(uint32_t corner, std::vector<uint32_t>& corners) {
        constexpr int most_probes = 16;  // As in `VertexSplitter`.
        uint32_t& latest = latest_[polygons_.indices[corner]];
        uint32_t vertex = latest;
        for (int probes = 0; vertex != unused && probes < most_probes; ++probes, vertex = earlier_[vertex]) {
            const auto agrees = [&](const Primvar* own) { return own->values[corner] == own->values[corners[vertex]]; };
            if (std::ranges::all_of(varying_, agrees)) return vertex;
        }
        earlier_.push_back(std::exchange(latest, static_cast<uint32_t>(corners.size())));
        corners.push_back(corner);
        return latest;
    }

    void add_vertices(Triangulation& result) const {
        Mesh& mesh = result.mesh;
        const auto gather = [&](auto& list, const Primvar& primvar, auto convert) {
            if (primvar.values.empty()) return;
            list.reserve(result.corners.size());
            for (const uint32_t corner : result.corners) list.push_back(convert(value_at(polygons_, primvar, corner)));
        };
        mesh.positions.reserve(result.corners.size());
        for (const uint32_t corner : result.corners)
            mesh.positions.push_back(rounded_.positions[polygons_.indices[corner]]);
        gather(mesh.normals, polygons_.normals, [](Vector<float> n) { return as<Normal>(direction_of(n)); });
        gather(mesh.colors, polygons_.colors,
               [](Vector<float> c) { return std::array{max(c.x, 0.0f), max(c.y, 0.0f), max(c.z, 0.0f), 1.0f}; });
        for (const Primvar& uvs : polygons_.uvs) {
            gather(&uvs == polygons_.uvs.data() ? mesh.uvs : mesh.more_uvs.emplace_back(), uvs,
                   [](Vector<float> uv) { return Vector2<float>{uv.x, uv.y}; });
        }
    }

    const PolygonMesh& polygons_;
    const Mesh& rounded_;
    std::vector<const Primvar*> varying_;
    /// Each point's newest vertex, and each vertex's previous one of the same point.
    std::vector<uint32_t> latest_, earlier_;
};

}  // namespace

bool is_usable(Point<double> point) { return is_finite(point) && max_component(abs(point)) <= magnitude_limit; }

std::vector<Triangulation> triangulate(const PolygonMesh& polygons, size_t count) {
    std::vector<std::vector<uint32_t>> faces(count);
    std::vector<uint32_t> used;
    used.reserve(polygons.indices.size());
    for (uint32_t face = 0; face + 1 < polygons.starts.size(); ++face) {
        const std::span own(polygons.indices.data() + polygons.starts[face],
                            polygons.starts[face + 1] - polygons.starts[face]);
        const int32_t subset = polygons.subsets.empty() ? 0 : polygons.subsets[face];
        if (subset == PolygonMesh::hole || own.size() < 3 ||
            !std::ranges::all_of(own, [&](uint32_t point) { return is_usable(polygons.points[point]); }))
            continue;
        faces.at(subset).push_back(face);
        used.insert(used.end(), own.begin(), own.end());
    }
    if (used.empty()) return std::vector<Triangulation>(count);
    // All subsets round their points alike, so that no cracks open between them.
    Mesh rounded;
    std::vector<Point<double>> points = polygons.points;
    gather_unused(points, std::exchange(used, {}));
    set_positions(rounded, std::exchange(points, {}));
    CornerWelder welder(polygons, rounded);
    std::vector<Triangulation> subsets;
    subsets.reserve(count);
    for (const std::vector<uint32_t>& own : faces) subsets.push_back(welder.triangulate(own));
    return subsets;
}

}  // namespace glimt
