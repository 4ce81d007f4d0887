#include <glimt/io/mesh_builder.h>
#include <glimt/io/obj/contents.h>
#include <glimt/io/obj/materials.h>
#include <glimt/io/obj/obj.h>
#include <glimt/io/obj/smoothing_groups.h>
#include <glimt/io/panes.h>

#include <map>
#include <utility>

namespace glimt {
namespace {

using obj::Contents;
using obj::Corner;
using obj::Run;

/// Converts OBJ's three indices per corner to meshes with one index per vertex.
class Welder {
  public:
    explicit Welder(const Contents& contents) : contents_(contents), latest_(contents.positions.size() + 1, none) {
        set_positions(all_, contents.positions);  // One offset for all meshes, so that their seams round alike.
    }

    Mesh make_mesh(std::span<const Run* const> runs) {
        Mesh mesh{.offset = all_.offset};
        add_triangles(runs, mesh);
        const bool has_uvs = std::ranges::any_of(vertices_, [](const Vertex& v) { return v.corner.uv > 0; });
        const bool has_normals = std::ranges::any_of(vertices_, [](const Vertex& v) { return v.corner.normal > 0; });
        const bool has_colors = !contents_.colors.empty();
        mesh.positions.reserve(vertices_.size());
        mesh.uvs.reserve(has_uvs ? vertices_.size() : 0);
        mesh.normals.reserve(has_normals ? vertices_.size() : 0);
        mesh.colors.reserve(has_colors ? vertices_.size() : 0);
        for (const Vertex& vertex : vertices_) {
            if (has_colors) mesh.colors.push_back(at(contents_.colors, vertex.corner.position));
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

    void add_triangles(std::span<const Run* const> runs, Mesh& mesh) {
        size_t count = 0;
        for (const Run* run : runs)
            for_each_face(contents_, *run, [&](std::span<const Corner> corners) { count += corners.size() - 2; });
        mesh.triangles.reserve(count);
        PolygonSplitter polygons(mesh);
        const auto add_face = [&](std::span<const Corner> corners) {
            if (corners.size() == 3) {
                mesh.triangles.push_back({vertex_for(corners[0]), vertex_for(corners[1]), vertex_for(corners[2])});
                return;
            }
            for (const Corner& corner : corners)
                polygons.add_corner(vertex_for(corner), at(contents_.positions, corner.position));
            polygons.close();
        };
        for (const Run* run : runs) for_each_face(contents_, *run, add_face);
    }

    uint32_t vertex_for(const Corner& corner) {
        constexpr int most_probes = 16;  // Bounds the search at a cone's tip. A duplicate vertex does no harm.
        uint32_t& latest = latest_[corner.position];
        uint32_t candidate = latest;
        for (int tries = 0; tries < most_probes && candidate != none; ++tries) {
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
};

}  // namespace

Model read_obj(const std::filesystem::path& path, std::string bytes, const ModelOptions& options, SceneBuilder& builder,
               const Warn& warn) {
    Contents contents = obj::read_contents(path, std::move(bytes), warn);
    if (!options.smooth_degrees) apply_smoothing_groups(contents);
    const std::vector<uint32_t> materials = add_materials(contents, path, builder, warn);

    const bool whole = options.grouping == Grouping::Whole;
    std::vector<std::map<uint32_t, std::vector<const Run*>>> runs_of(whole ? 1 : contents.groups.size());
    for (const Run& run : contents.runs) runs_of[whole ? 0 : run.group][run.material].push_back(&run);

    Welder welder(contents);
    std::vector<Object> objects(runs_of.size());
    for (size_t i = 0; i < objects.size(); ++i) {
        if (!whole) objects[i].name = contents.groups[i];
        for (const auto& [material, runs] : runs_of[i]) {
            objects[i].parts.push_back({builder.add_shape(welder.make_mesh(runs)), materials[material]});
        }
    }
    std::erase_if(objects, [](const Object& object) { return object.parts.empty(); });
    Model model{std::move(objects)};
    make_panes(model, builder);
    return model;
}

}  // namespace glimt
