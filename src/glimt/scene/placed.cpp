#include <glimt/scene/placed.h>

#include <optional>

namespace glimt {

std::vector<Placed> place(const Scene& scene, Point<double> anchor) {
    std::vector<Placed> parts;
    for (uint32_t index = 0; index < scene.objects.size(); ++index) {
        const Object& object = scene.objects[index];
        size_t primitives = 0;
        for (const Part& part : object.parts) {
            Placed placed{part, index, primitives, object.placement, object.reversed};
            const Shape& shape = scene.shapes[part.shape];
            if (const auto* mesh = std::get_if<Mesh>(&shape)) {
                placed.placement.origin = to_world(object.placement, as<Point>(mesh->offset));
                primitives += mesh->triangles.size();
            } else if (const auto* sphere = std::get_if<ExactSphere>(&shape)) {
                placed.placement.axes = object.placement.axes * scaling(Vector<double>{1, 1, 1} * sphere->radius);
            }
            placed.placement.origin = as<Point>(placed.placement.origin - anchor);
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

bool faces_against_winding(const Placed& part) { return part.reversed != (determinant(part.placement.axes) < 0); }

Box<double> sphere_bounds(const Frame<double>& placement) {
    const Basis<double> rows = transpose(placement.axes);
    const Vector<double> reach{length(rows.x), length(rows.y), length(rows.z)};
    return {placement.origin - reach, placement.origin + reach};
}

Box<double> tight_bounds(const Shape& shape, const Frame<double>& placement) {
    if (std::holds_alternative<ExactSphere>(shape)) return sphere_bounds(placement);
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

Box<double> quick_bounds(const Scene& scene, std::span<const Placed> parts) {
    std::vector<std::optional<Box<double>>> of_shapes(scene.shapes.size());
    Box<double> bounds;
    for (const Placed& part : parts) {
        auto& local = of_shapes[part.shape];
        if (!local) local = tight_bounds(scene.shapes[part.shape], {});
        bounds = merge(bounds, to_world(part.placement, *local));
    }
    return bounds;
}

}  // namespace glimt
