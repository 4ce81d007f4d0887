#include <glimt/geometry/polygon.h>
#include <glimt/io/mesh_builder.h>
#include <glimt/io/obj/contents.h>
#include <glimt/io/obj/materials.h>
#include <glimt/io/obj/obj.h>

#include <map>
#include <utility>

namespace glimt {
namespace {

using obj::Contents;
using obj::Corner;
using obj::Face;

/// Makes meshes, whose vertices have one index each, from faces whose corners have three.
class Welder {
  public:
    explicit Welder(const Contents& contents) : contents_(contents), latest_(contents.positions.size() + 1, none) {
        set_positions(all_, contents.positions);  // One offset for all meshes, so that their seams round alike.
    }

    Mesh make_mesh(std::span<const Face* const> faces) {
        Mesh mesh{.offset = all_.offset};
        for (const Face* face : faces) add_triangles(*face, mesh);
        const bool has_uvs = std::ranges::any_of(vertices_, [](const Vertex& v) { return v.corner.uv > 0; });
        const bool has_normals = std::ranges::any_of(vertices_, [](const Vertex& v) { return v.corner.normal > 0; });
        for (const Vertex& vertex : vertices_) {
            mesh.positions.push_back(at(all_.positions, vertex.corner.position));
            if (has_uvs) mesh.uvs.push_back(at(contents_.uvs, vertex.corner.uv));
            if (has_normals) mesh.normals.push_back(at(contents_.normals, vertex.corner.normal));
            latest_[vertex.corner.position] = none;
        }
        vertices_.clear();
        return mesh;
    }

  private:
    static constexpr uint32_t none = std::numeric_limits<uint32_t>::max();

    struct Vertex {
        Corner corner;
        /// The previous vertex with the same position.
        uint32_t earlier;
    };

    template <class T>
    static T at(const std::vector<T>& list, uint32_t index) {
        return index > 0 ? list[index - 1] : T{};
    }

    void add_triangles(const Face& face, Mesh& mesh) {
        outline_.clear();
        indices_.clear();
        for (const Corner& corner : std::span(contents_.corners).subspan(face.first_corner, face.corner_count)) {
            outline_.push_back(at(contents_.positions, corner.position));
            indices_.push_back(vertex_for(corner));
        }
        for (const auto& [a, b, c] : triangulate(outline_))
            mesh.triangles.push_back({indices_[a], indices_[b], indices_[c]});
    }

    uint32_t vertex_for(const Corner& corner) {
        constexpr int patience = 16;  // A cone's tip has a vertex for every facet, and a duplicate does no harm.
        uint32_t& latest = latest_[corner.position];
        uint32_t candidate = latest;
        for (int tries = 0; tries < patience && candidate != none; ++tries) {
            if (vertices_[candidate].corner == corner) return candidate;
            candidate = vertices_[candidate].earlier;
        }
        vertices_.push_back({corner, latest});
        latest = static_cast<uint32_t>(vertices_.size() - 1);
        return latest;
    }

    const Contents& contents_;
    Mesh all_;
    std::vector<Vertex> vertices_;
    /// For each position, its latest vertex.
    std::vector<uint32_t> latest_;
    std::vector<Point<double>> outline_;
    std::vector<uint32_t> indices_;
};

}  // namespace

std::vector<Object> read_obj(const std::filesystem::path& path, Grouping grouping, SceneBuilder& builder,
                             const Warn& warn) {
    const Contents contents = obj::read_contents(path, warn);
    const double model_size = max_component(diagonal(bounds_of(contents.positions)));
    const std::vector<uint32_t> materials =
        obj::add_materials(contents.libraries, contents.materials, model_size, builder, warn);

    const bool whole = grouping == Grouping::Whole;
    std::vector<std::map<uint32_t, std::vector<const Face*>>> faces_of(whole ? 1 : contents.groups.size());
    for (const Face& face : contents.faces) faces_of[whole ? 0 : face.group][face.material].push_back(&face);

    Welder welder(contents);
    std::vector<Object> objects(faces_of.size());
    for (size_t i = 0; i < objects.size(); ++i) {
        if (!whole) objects[i].name = contents.groups[i];
        for (const auto& [material, faces] : faces_of[i]) {
            objects[i].parts.push_back({builder.add_shape(welder.make_mesh(faces)), materials[material]});
        }
    }
    return objects;
}

}  // namespace glimt
