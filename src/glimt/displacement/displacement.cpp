#include <glimt/base/text.h>
#include <glimt/displacement/dicing_camera.h>
#include <glimt/displacement/displacement.h>
#include <glimt/displacement/offset.h>
#include <glimt/scene/moment.h>
#include <glimt/scene/object_mesh.h>
#include <glimt/scene/shape_cache.h>
#include <glimt/texture/texture.h>

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>

namespace glimt {
namespace {

/// The triangles that dicing may add to a scene, and those that the displaced copies of meshes may start from.
constexpr size_t added_limit = 1 << 22, copied_limit = 1 << 25;

/// In pixels. An edge between these lengths is halved if the surface leaves it by more than the share `flat_enough`.
constexpr double shortest_edge = 1.5, longest_edge = 8, flat_enough = 0.02;

bool is_displaced(const Scene& scene, const Object& object) {
    return std::ranges::any_of(object.parts,
                               [&](const Part& part) { return displaces(scene.materials[part.material]); });
}

bool can_be_diced(const Scene& scene, const Object& object, const std::vector<bool>& deforms) {
    return std::ranges::all_of(object.parts, [&](const Part& part) {
        const Shape& shape = scene.shapes[part.shape];
        return quadric_of(shape) || (std::holds_alternative<Mesh>(shape) && !deforms[part.shape]);
    });
}

/// In the shape's coordinates, with its positions relative to `offset`.
Mesh mesh_to_dice(const Shape& shape, Vector<double> offset) {
    Mesh mesh;
    if (const auto quadric = quadric_of(shape)) {
        const QuadricGrid grid = grid_of(*quadric);
        mesh.triangles = grid.triangles;
        for (size_t i = 0; i < grid.positions.size(); ++i) {
            mesh.positions.push_back(cast<float>(to_world(own_frame(shape), grid.positions[i]) - offset));
            mesh.normals.push_back(as<Normal>(cast<float>(normal_at(*quadric, grid.positions[i]))));
            mesh.uvs.push_back({static_cast<float>(grid.uvs[i].x), static_cast<float>(grid.uvs[i].y)});
        }
    } else {
        mesh = std::get<Mesh>(shape);
        for (Point<float>& p : mesh.positions) p = cast<float>(cast<double>(p) + (mesh.offset - offset));
    }
    mesh.offset = offset;
    complete_normals(mesh);
    return mesh;
}

/// Objects that get the same shapes, which are made in the first one's place.
struct Copies {
    std::vector<size_t> objects;
    std::vector<DicingCamera> cameras;
};

class Displacer {
  public:
    Displacer(Scene& scene, const Copies& copies, Textures& textures, double dicing_rate)
        : scene_(scene),
          object_(scene.objects[copies.objects.front()]),
          cameras_(copies.cameras),
          textures_(textures),
          rate_(dicing_rate) {
        const auto* first = std::get_if<Mesh>(&scene.shapes[object_.parts.front().shape]);
        const Vector<double> offset = first != nullptr ? first->offset : Vector<double>{};
        placement_ = object_.placement * Frame<double>{as<Point>(offset)};
        for (const Part& part : object_.parts) {
            const Material& material = scene.materials[part.material];
            parts_.push_back({{static_cast<uint32_t>(scene.shapes.size()), part.material}});
            heights_.push_back(compile(material.displacement));
            if (displaces(material) && material.displaces_in_object_space) is_in_object_space_ = true;
            scene.shapes.emplace_back(mesh_to_dice(scene.shapes[part.shape], offset));
        }
        textures_.parts = parts_;
    }

    /// Gives the new parts, and takes the triangles that it has added from `budget`. Empty if they would be more.
    std::vector<Part> run(size_t& budget) {
        std::vector<Mesh*> meshes;
        meshes.reserve(parts_.size());
        for (const Part& part : parts_) meshes.push_back(&std::get<Mesh>(scene_.shapes[part.shape]));
        const size_t before = triangle_count();
        welded_ = weld(std::move(meshes));
        if (!dice(welded_, [&](HalfEdge edge) { return wants_halved(edge); }, budget)) return {};
        budget -= triangle_count() - before;
        std::vector<std::vector<float>> heights(parts_.size());
        for (uint32_t i = 0; i < parts_.size(); ++i) heights[i] = vertex_heights(i);
        offset_meshes(welded_, heights, is_in_object_space_ ? Basis<double>{} : placement_.axes);
        for (const Mesh* mesh : welded_.meshes) {
            if (!std::ranges::all_of(mesh->positions, [](Point<float> p) { return is_finite(p); }))
                throw Error({}, "the displacement of object " + quote(object_.name) + " is not finite");
        }
        return {parts_.begin(), parts_.end()};
    }

  private:
    struct Sample {
        Point<double> position;
        Vector<double> normal;
        float height;
    };

    [[nodiscard]] size_t triangle_count() const {
        size_t count = 0;
        for (const Part& part : parts_) count += primitive_count(scene_.shapes[part.shape]);
        return count;
    }

    /// In the world, at the share `t` of an edge.
    [[nodiscard]] Sample sample_at(HalfEdge edge, float t) const {
        const Mesh& mesh = *welded_.meshes[edge.mesh];
        const uint32_t next = (edge.corner + 1) % 3, a = mesh.triangles[edge.triangle][edge.corner],
                       b = mesh.triangles[edge.triangle][next];
        std::array<float, 3> weights{};
        weights[edge.corner] = 1 - t;
        weights[next] = t;
        const Point<double> position = to_world(placement_, cast<double>(mix(mesh.positions[a], mesh.positions[b], t)));
        const Vector<double> normal =
            as<Vector>(direction_of(to_world(placement_.axes, cast<double>(mix(mesh.normals[a], mesh.normals[b], t)))));
        const TexturePoint<float> point{as<Point>(cast<float>(position - textures_.world_origin)),
                                        cast<float>(normal),
                                        mesh.uvs.empty() ? Vector2<float>{} : mix(mesh.uvs[a], mesh.uvs[b], t),
                                        edge.mesh,
                                        edge.triangle,
                                        {weights[1], weights[2]}};
        return {position, normal,
                mean(evaluate(heights_[edge.mesh], textures_, point)) * (object_.reversed ? -1.0f : 1.0f)};
    }

    [[nodiscard]] bool wants_halved(HalfEdge edge) const {
        if (heights_[edge.mesh].texture == none) return false;
        const double scale = is_in_object_space_ ? scale_of(placement_) : 1;
        const Sample a = sample_at(edge, 0), b = sample_at(edge, 1);
        const double size = length(b.position - a.position);
        // At a step in the heights, the edge stays as long however often it is halved.
        double flat = 0, displaced = 0;
        for (const DicingCamera& camera : cameras_) {
            const auto moved = [&](const Sample& end) { return end.position + end.normal * (end.height * scale); };
            flat = max(flat, pixels_along(camera, a.position, b.position) / rate_);
            displaced = max(displaced, pixels_along(camera, moved(a), moved(b)) / rate_);
        }
        const double pixels = clamp(displaced, flat, 2 * flat),
                     resolution = 64 * roundoff<float> * max_component(abs(a.position - placement_.origin));
        if (!(pixels > shortest_edge && size > resolution)) return false;
        return pixels > longest_edge || std::ranges::any_of(std::array{0.5f, 0.25f, 0.75f}, [&](float t) {
                   return abs(sample_at(edge, t).height - mix(a.height, b.height, t)) * scale > flat_enough * size;
               });
    }

    [[nodiscard]] std::vector<float> vertex_heights(uint32_t part) const {
        const Mesh& mesh = *welded_.meshes[part];
        std::vector<uint32_t> corners(mesh.positions.size(), none);
        for (uint32_t i = 0; i < 3 * mesh.triangles.size(); ++i) corners[mesh.triangles[i / 3][i % 3]] = i;
        std::vector<float> heights(corners.size());
        tbb::parallel_for(size_t{0}, heights.size(), [&](size_t i) {
            if (corners[i] != none) heights[i] = sample_at({part, corners[i] / 3, corners[i] % 3}, 0).height;
        });
        return heights;
    }

    Scene& scene_;
    const Object& object_;
    std::span<const DicingCamera> cameras_;
    Textures& textures_;
    double rate_;
    Frame<double> placement_;
    bool is_in_object_space_ = false;
    std::vector<PartInstance> parts_;
    std::vector<ParamRecord<float>> heights_;
    WeldedMeshes welded_;
};

/// Objects with the same key have the same displaced shapes.
std::vector<double> key_of(const Scene& scene, const Textures& textures, size_t index) {
    const Object& object = scene.objects[index];
    std::vector<double> key{object.reversed ? 1.0 : 0.0};
    for (const Part& part : object.parts) {
        const Material& material = scene.materials[part.material];
        key.insert(key.end(), {1.0 * part.shape, 1.0 * part.material});
        const std::optional<uint32_t> texture = material.displacement.texture;
        if (texture && textures.nodes[*texture].world_step < infinity<float>) return {-1, static_cast<double>(index)};
        if (!displaces(material) || material.displaces_in_object_space) continue;
        // The lengths and angles of its axes, to a thousandth.
        const auto& [x, y, z] = object.placement.axes;
        for (const auto& [a, b] : {std::pair(x, y), {y, z}, {z, x}})
            key.insert(key.end(), {std::round(1000 * logarithm(length(a))),
                                   std::round(1000 * dot(direction_of(a), direction_of(b)))});
    }
    return key;
}

/// Each camera as each of the objects sees it, at a few moments. Those with the smallest pixels there are kept.
std::vector<DicingCamera> cameras_for(const Scene& scene, const Copies& copies, std::span<const Camera> cameras,
                                      bool turns) {
    constexpr size_t most_cameras = 16;
    const auto span = scene.image.time ? time_span_of(scene) : std::nullopt;
    const int steps = span ? 8 : 0;
    const Object& first = scene.objects[copies.objects.front()];
    const Shape& shape = scene.shapes[first.parts.front().shape];
    const Point<double> middle = center(tight_bounds(shape, first.placement * own_frame(shape)));
    std::vector<DicingCamera> all;
    for (int step = 0; step <= steps; ++step) {
        const Moment moment(scene.animation,
                            span ? std::optional(mix(span->front(), span->back(), 1.0 * step / steps)) : std::nullopt);
        for (const Camera& camera : cameras) {
            const DicingCamera own = dicing_camera(make_view(moment.posed(camera), scene.image), turns || span);
            for (const size_t object : copies.objects) {
                if (const auto back = inverse(moment.placement_of(scene.objects[object])))
                    all.push_back(transformed(own, first.placement * *back));
            }
        }
    }
    const Vector<double> step = basis_around(Vector<double>{0.6, 0.48, 0.64}).x * (1e-6 * scale_of(first.placement));
    std::ranges::stable_sort(all, std::greater{},
                             [&](const DicingCamera& camera) { return pixels_along(camera, middle, middle + step); });
    all.resize(min(all.size(), most_cameras));
    // Copies that were left out are seen from other sides.
    for (DicingCamera& camera : all) {
        if (copies.objects.size() > most_cameras) camera.radius = camera.slope = infinity<double>;
    }
    return all;
}

/// Gives the new parts of each group; none if they would take too many triangles.
std::vector<std::vector<Part>> displace_all(Scene& scene, std::span<const Copies> groups, Textures& textures,
                                            double dicing_rate, size_t budget) {
    std::vector<std::vector<Part>> parts;
    for (const Copies& copies : groups) {
        textures.world_origin = scene.objects[copies.objects.front()].placement.origin;
        if (parts.emplace_back(Displacer(scene, copies, textures, dicing_rate).run(budget)).empty()) return {};
    }
    return parts;
}

/// The same at a dicing rate that fits: 1 if it does, or else a power of two near the finest.
std::vector<std::vector<Part>> displace_within_limit(Scene& scene, std::span<const Copies> groups, Textures& textures) {
    const size_t shape_count = scene.shapes.size();
    std::vector<std::vector<Part>> parts;
    const auto fits = [&](double dicing_rate, size_t budget) {
        scene.shapes.resize(shape_count);
        parts = displace_all(scene, groups, textures, dicing_rate, budget);
        return parts.size() == groups.size();
    };
    if (!fits(1, added_limit)) {
        // A try that fails takes seconds, so small ones come first. Triangles go as the inverse square of the rate.
        double dicing_rate = 2;
        while (!fits(32 * dicing_rate, added_limit / 256)) dicing_rate *= 2;
        while (!fits(dicing_rate, added_limit)) dicing_rate *= 2;
    }
    return parts;
}

/// `copies` has the materials that have been made for that so far.
void use_bumps(Scene& scene, Object& object, std::map<uint32_t, uint32_t>& copies) {
    for (Part& part : object.parts) {
        if (!displaces(scene.materials[part.material])) continue;
        const auto [copy, is_new] = copies.try_emplace(part.material, static_cast<uint32_t>(scene.materials.size()));
        if (is_new) {
            Material bumped = scene.materials[part.material];
            bumped.height = std::exchange(bumped.displacement, {});
            if (bumped.displaces_in_object_space)
                bumped.height.value = bumped.height.value * static_cast<float>(scale_of(object.placement));
            scene.materials.push_back(std::move(bumped));
        }
        part.material = copy->second;
    }
}

}  // namespace

bool has_displacement(const Scene& scene) { return std::ranges::any_of(scene.materials, displaces); }

void displace(Scene& scene, std::span<const Camera> cameras, bool turns, Undisplaced& undo) {
    undo = {scene.shapes.size(), scene.materials.size()};
    Textures textures = compile_textures(scene, {}, {});
    const std::vector<bool> deforms = deformed_shapes(scene);
    std::vector<Copies> groups;
    std::map<std::vector<double>, size_t> numbers;
    std::map<uint32_t, uint32_t> bumped;
    size_t copied = 0;
    for (size_t i = 0; i < scene.objects.size(); ++i) {
        Object& object = scene.objects[i];
        if (object.role == Role::Hidden || !is_displaced(scene, object)) continue;
        undo.parts.emplace_back(i, object.parts);
        if (!can_be_diced(scene, object, deforms)) {
            use_bumps(scene, object, bumped);
            continue;
        }
        const auto [number, is_new] = numbers.try_emplace(key_of(scene, textures, i), groups.size());
        (is_new ? groups.emplace_back() : groups[number->second]).objects.push_back(i);
        for (const Part& part : is_new ? object.parts : std::vector<Part>{}) {
            const Shape& shape = scene.shapes[part.shape];
            const std::optional<Quadric> quadric = quadric_of(shape);
            copied += quadric ? grid_of(*quadric).triangles.size() : primitive_count(shape);
        }
        if (copied > copied_limit) {
            throw Error({}, fmt::format("the displaced objects have more triangles than the limit of {}", copied_limit),
                        R"(give copies the same scale and a texture with uv coordinates, or use "bump")");
        }
    }
    for (Copies& copies : groups) copies.cameras = cameras_for(scene, copies, cameras, turns);

    const std::vector<std::vector<Part>> parts = displace_within_limit(scene, groups, textures);
    for (size_t i = 0; i < groups.size(); ++i) {
        for (const size_t object : groups[i].objects) scene.objects[object].parts = parts[i];
    }
}

void undo_displacement(Scene& scene, const Undisplaced& undo) {
    for (const auto& [object, parts] : undo.parts) scene.objects[object].parts = parts;
    scene.shapes.resize(undo.shape_count);
    scene.materials.resize(undo.material_count);
}

void warn_of_bumps(const Scene& scene, const Warn& warn) {
    if (!has_displacement(scene)) return;
    const std::vector<bool> deforms = deformed_shapes(scene);
    const auto object = std::ranges::find_if(scene.objects, [&](const Object& own) {
        return is_displaced(scene, own) && !can_be_diced(scene, own, deforms);
    });
    if (object == scene.objects.end()) return;
    warn({.cause = "planes, curves and meshes that deform cannot be displaced, so " + quote(object->name) +
                   " gets a bump map",
          .fix = R"(for a plane, use a large "quad")"});
}

}  // namespace glimt
