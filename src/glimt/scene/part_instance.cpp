#include <glimt/scene/curves.h>
#include <glimt/scene/part_instance.h>
#include <glimt/scene/quadric.h>

namespace glimt {

Frame<double> own_frame(const Shape& shape) {
    if (const auto* mesh = std::get_if<Mesh>(&shape)) return {as<Point>(mesh->offset), {}};
    if (const auto* sphere = std::get_if<ExactSphere>(&shape)) {
        return {{}, scaling(Vector<double>{1, 1, 1} * sphere->radius)};
    }
    if (const auto* disk = std::get_if<ExactDisk>(&shape)) {
        return {{0, 0, disk->height}, scaling(Vector<double>{1, 1, 1} * disk->radius)};
    }
    if (const auto* tube = std::get_if<ExactCylinder>(&shape)) {
        return {{0, 0, (tube->z_min + tube->z_max) / 2},
                scaling<double>({tube->radius, tube->radius, (tube->z_max - tube->z_min) / 2})};
    }
    return {};
}

size_t primitive_count(const Shape& shape) {
    if (const auto* curves = std::get_if<Curves>(&shape)) return curves->points.size();
    const auto* mesh = std::get_if<Mesh>(&shape);
    return mesh != nullptr ? mesh->triangles.size() : 0;
}

std::vector<PartInstance> place(const Scene& scene, Point<double> world_origin) {
    std::vector<PartInstance> parts;
    for (uint32_t index = 0; index < scene.objects.size(); ++index) {
        const Object& object = scene.objects[index];
        if (!is_present(object)) continue;
        size_t primitives = 0;
        for (const Part& part : object.parts) {
            const Shape& shape = scene.shapes[part.shape];
            PartInstance placed{part, index, primitives, object.placement * own_frame(shape), object.reversed};
            primitives += primitive_count(shape);
            placed.scene_origin = placed.placement.origin;
            placed.placement.origin = as<Point>(placed.placement.origin - world_origin);
            parts.push_back(placed);
        }
    }
    return parts;
}

Triangle<double> world_triangle(const Mesh& mesh, size_t triangle, const Frame<double>& placement) {
    const auto corner = [&](size_t k) {
        return to_world(placement, cast<double>(mesh.positions[mesh.triangles[triangle][k]]));
    };
    return {corner(0), corner(1), corner(2)};
}

bool faces_against_winding(const PartInstance& part) { return part.reversed != (determinant(part.placement.axes) < 0); }

Box<double> tight_bounds(const Shape& shape, const Frame<double>& placement) {
    if (const auto quadric = quadric_of(shape)) return bounds_of(*quadric, placement);
    if (const auto* curves = std::get_if<Curves>(&shape)) return bounds_of(*curves, placement);
    Box<double> bounds;
    if (const auto* mesh = std::get_if<Mesh>(&shape)) {
        std::vector<uint8_t> is_used(mesh->positions.size());
        for (const auto& [a, b, c] : mesh->triangles) is_used[a] = is_used[b] = is_used[c] = 1;
        for (size_t i = 0; i < is_used.size(); ++i) {
            if (is_used[i] != 0) bounds = merge(bounds, to_world(placement, cast<double>(mesh->positions[i])));
        }
    }
    return bounds;
}

Box<double> quick_bounds(const Scene& scene, std::span<const PartInstance> parts) {
    ShapeCache<Box<double>> of_shapes;
    of_shapes.refresh(scene);
    return quick_bounds(scene, parts, of_shapes);
}

Box<double> quick_bounds(const Scene& scene, std::span<const PartInstance> parts, ShapeCache<Box<double>>& of_shapes) {
    Box<double> bounds;
    for (const PartInstance& part : parts) {
        const Box<double>& own = of_shapes.of(part.shape, [&] { return tight_bounds(scene.shapes[part.shape], {}); });
        bounds = merge(bounds, to_world(part.placement, own));
    }
    return bounds;
}

}  // namespace glimt
