#include <glimt/io/animations.h>
#include <glimt/io/catmull_clark/surface.h>
#include <glimt/io/import/shapes.h>
#include <glimt/io/mesh_builder.h>
#include <glimt/io/parallel.h>
#include <glimt/io/splines.h>
#include <glimt/io/vdb/vdb.h>

#include <numeric>

namespace glimt::importer {
namespace {

/// What a model's subdivision surfaces may grow to: this in equal shares, or this in proportion to their cages.
constexpr size_t corner_budget = size_t{1} << 22;

size_t corner_count(const Json& shape) { return shape.at("indices").at(1).get<size_t>() / sizeof(uint32_t); }

catmull_clark::Settings settings_of(const Json& subdivision) {
    using catmull_clark::FaceVarying;
    const std::map<std::string, FaceVarying> modes{{"none", FaceVarying::None},
                                                   {"cornersOnly", FaceVarying::Corners},
                                                   {"boundaries", FaceVarying::Boundaries},
                                                   {"all", FaceVarying::All}};
    catmull_clark::Settings settings{.has_sharp_corners = subdivision.at("has_sharp_corners"),
                                     .tolerance = catmull_clark::usual_tolerance};
    if (const auto mode = modes.find(subdivision.at("face_varying")); mode != modes.end())
        settings.face_varying = mode->second;
    for (const Json& crease : subdivision.at("creases"))
        settings.creases.push_back({crease.at(0), crease.at(1), crease.at(2)});
    return settings;
}

/// Turns one of the reply's meshes into a deformer for each of its materials. Most have only a `rest`.
class MeshReader {
  public:
    MeshReader(const Reply& reply, const Json& shape, const Location& file)
        : reply_(reply), shape_(shape), file_(file) {}

    std::vector<Deformer> read(const Places& places, size_t most_corners) {
        PolygonMesh polygons = read_polygons();
        has_bad_point = !std::ranges::all_of(polygons.points, is_usable);
        if (shape_.contains("subdivision")) {
            const size_t targets = shape_.contains("morph") ? shape_["morph"].at("targets").size() : 0;
            subdivision_ = settings_of(shape_["subdivision"]);
            subdivision_->most_levels =
                shape_.contains("skin")
                    ? 0
                    : catmull_clark::levels_within(polygons.indices.size(), most_corners / (1 + targets));
            catmull_clark::Surface surface = subdivide(std::move(polygons), *subdivision_);
            polygons = std::move(surface.mesh);
            subdivision_->most_levels = surface.levels;  // For the morph targets.
            subdivision_->tolerance = 0;
        }
        subsets_ = triangulate(polygons, shape_.at("materials").size());
        std::vector<Deformer> deformers(subsets_.size());
        for (size_t i = 0; i < deformers.size(); ++i) deformers[i].rest = std::move(subsets_[i].mesh);
        if (shape_.contains("skin")) add_skin(deformers, polygons, places);
        if (shape_.contains("morph")) add_morph(deformers, polygons);
        return deformers;
    }

    bool has_bad_point = false;

  private:
    [[nodiscard]] Primvar read_primvar(const Json& given, const PolygonMesh& mesh) const {
        if (given.is_null()) return {};
        Primvar primvar{reply_.array<Vector<float>>(given.at(0)), given.at(1)};
        if (primvar.values.size() != (primvar.is_per_corner ? mesh.indices.size() : mesh.points.size()))
            throw Error(file_, "a mesh has an attribute with the wrong number of values");
        return primvar;
    }

    [[nodiscard]] PolygonMesh read_polygons() const {
        PolygonMesh mesh{.points = reply_.array<Point<double>>(shape_.at("points")),
                         .indices = reply_.array<uint32_t>(shape_.at("indices")),
                         .subsets = reply_.array<int32_t>(shape_.at("face_materials"))};
        for (const uint32_t count : reply_.array<uint32_t>(shape_.at("counts"))) {
            if (count > corner_limit) throw too_many_corners(file_);
            mesh.starts.push_back(mesh.starts.back() + count);
        }
        mesh.normals = read_primvar(shape_.at("normals"), mesh);
        mesh.colors = read_primvar(shape_.at("colors"), mesh);
        for (const Json& uvs : shape_.at("uvs")) mesh.uvs.push_back(read_primvar(uvs, mesh));
        return mesh;
    }

    void add_skin(std::span<Deformer> deformers, const PolygonMesh& polygons, const Places& places) const {
        const auto influences = reply_.array<Deformer::Influence>(shape_["skin"].at("influences"));
        const size_t width = influences.size() / polygons.points.size();
        std::vector<TransformChain> joints;
        for (const Json& joint : shape_["skin"].at("joints")) {
            const Place place = places.of(joint).at(0);
            joints.push_back(chain_or(place.chain, place.frame));
        }
        for (size_t i = 0; i < deformers.size(); ++i) {
            deformers[i].joints = joints;
            for (const uint32_t corner : subsets_[i].corners) {
                const std::span own = std::span(influences).subspan(polygons.indices[corner] * width, width);
                deformers[i].influences.insert(deformers[i].influences.end(), own.begin(), own.end());
            }
        }
    }

    void add_morph(std::span<Deformer> deformers, const PolygonMesh& base) const {
        const Json& morph = shape_["morph"];
        PolygonMesh cage = read_polygons();
        cage.uvs.clear();
        cage.colors = {};
        for (const Json& target : morph.at("targets")) {
            cage.points = reply_.array<Point<double>>(target.at("points"));
            cage.normals = read_primvar(target.at("normals"), cage);
            const PolygonMesh moved = subdivision_ ? subdivide(cage, *subdivision_).mesh : cage;
            for (size_t i = 0; i < deformers.size(); ++i)
                deformers[i].targets.push_back(difference(moved, base, subsets_[i].corners));
        }
        const std::vector<double> weights = track_of(reply_, {0, 0}, morph.at("rest"), file_).values;
        for (Deformer& deformer : deformers) {
            // A deformer's `rest` has its rest weights applied, and no skin.
            const Deformer unskinned{.rest = deformer.rest,
                                     .targets = deformer.targets,
                                     .rest_weights = std::vector<double>(weights.size())};
            if (!deformer.rest.triangles.empty()) deformer.rest = deform(unskinned, weights, {});
            deformer.rest_weights = weights;
            deformer.weights = track_of(reply_, morph.at("times"), morph.at("weights"), file_);
        }
    }

    static Deformer::Target difference(const PolygonMesh& moved, const PolygonMesh& base,
                                       std::span<const uint32_t> corners) {
        Deformer::Target target;
        for (const uint32_t corner : corners) {
            const Point<double> point = moved.points.at(base.indices[corner]);
            target.positions.push_back(is_usable(point) ? cast<float>(point - base.points[base.indices[corner]])
                                                        : Vector<float>{});
            if (moved.normals.values.empty() || base.normals.values.empty()) continue;
            target.normals.push_back(direction_of(value_at(moved, moved.normals, corner)) -
                                     direction_of(value_at(base, base.normals, corner)));
        }
        return target;
    }

    const Reply& reply_;
    const Json& shape_;
    const Location& file_;
    std::optional<catmull_clark::Settings> subdivision_;
    std::vector<Triangulation> subsets_;
};

/// Each control point has a position, a radius and a colour.
Curves read_curves(const Reply& reply, const Json& shape, const Location& file) {
    const std::map<std::string, SplineBasis> bases{{"linear", SplineBasis::Linear},
                                                   {"bezier", SplineBasis::Bezier},
                                                   {"bspline", SplineBasis::BSpline},
                                                   {"catmullRom", SplineBasis::CatmullRom}};
    const auto controls = reply.array<ControlPoint>(shape.at("controls"));
    Curves curves;
    for (std::span rest(controls); const uint32_t count : reply.array<uint32_t>(shape.at("counts"))) {
        add_strand(curves, bezier_spans(rest.first(count), bases.at(shape.at("basis"))), shape.at("has_colors"), file);
        rest = rest.subspan(count);
    }
    return curves;
}

/// None if its file is missing.
std::vector<Part> read_volume(const Reply& reply, const Json& shape, const Location& file, ModelFiles& files,
                              SceneBuilder& builder, const Warn& warn) {
    FoundFile found = files.find(std::string(reply.bytes(shape.at("grids"))), file, "volume");
    if (!found.failure) {
        builder.add_source(found.path);
        // A unit of the file is that many metres.
        const auto per_metre = static_cast<float>(1 / number_of(shape, "metres", 1, 1e-9, 1e9));
        Medium medium{.name = shape.at("name"),
                      .absorption = smoke_absorption * per_metre,
                      .scattering = smoke_scattering * per_metre};
        const auto error = load_grid(medium, {found.path, {found.path.string()}, {GridRequest{medium.name}}}, warn);
        if (!error) return {add_volume(std::move(medium), builder)};
        found.failure = failure_of(*error, file);
    }
    builder.scene.missing.push_back({*found.failure});
    return {};
}

uint32_t add_mesh(Deformer deformer, const Moment& rest, SceneBuilder& builder) {
    const bool is_animated = deforms_over_time(deformer.weights, deformer.joints);
    if (!is_animated && deformer.joints.empty()) return builder.add_shape(std::move(deformer.rest));
    const uint32_t shape = deformer.shape = builder.add_shape(rest.deformed(deformer));
    if (is_animated) builder.scene.animation.deformers.push_back(std::move(deformer));
    return shape;
}

}  // namespace

std::vector<std::vector<Part>> add_shapes(const Reply& reply, const Places& places, std::span<const uint32_t> materials,
                                          const Location& file, ModelFiles& files, SceneBuilder& builder,
                                          const Warn& warn) {
    const Json& shapes = reply.root.at("shapes");
    size_t cages = 0, cage_corners = 0;
    for (const Json& shape : shapes) {
        if (!shape.contains("subdivision")) continue;
        ++cages;
        cage_corners += corner_count(shape);
    }
    std::vector<std::vector<Deformer>> meshes(shapes.size());
    std::atomic<bool> has_bad_point = false;
    in_parallel(shapes.size(), [&](size_t i) {
        if (!shapes[i].contains("points")) return;
        const size_t share =
            cages == 0 ? 0
                       : max(corner_budget / cages, corner_budget * corner_count(shapes[i]) / max(cage_corners, cages));
        MeshReader reader(reply, shapes[i], file);
        meshes[i] = reader.read(places, share);
        if (reader.has_bad_point) has_bad_point = true;
    });
    if (has_bad_point) warn(bad_vertex(file));

    const Moment rest(builder.scene.animation, std::nullopt);
    std::vector<std::vector<Part>> parts(shapes.size());
    for (size_t i = 0; i < shapes.size(); ++i) {
        const auto material = [&](size_t k) { return materials[shapes[i].at("materials").at(k)]; };
        if (shapes[i].contains("grids")) {
            parts[i] = read_volume(reply, shapes[i], file, files, builder, warn);
        } else if (shapes[i].contains("controls")) {
            parts[i].push_back({builder.add_shape(read_curves(reply, shapes[i], file)), material(0)});
        } else if (!shapes[i].contains("points")) {
            parts[i].push_back({builder.add_shape(ExactSphere{}), material(0)});
        }
        for (size_t k = 0; k < meshes[i].size(); ++k) {
            if (!meshes[i][k].rest.triangles.empty())
                parts[i].push_back({add_mesh(std::move(meshes[i][k]), rest, builder), material(k)});
        }
    }
    return parts;
}

}  // namespace glimt::importer
