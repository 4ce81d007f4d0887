#include <glimt/base/text.h>
#include <glimt/scene/object_mesh.h>
#include <glimt/scene/part_instance.h>
#include <glimt/scene/quadric.h>

namespace glimt {
namespace {

void add_mesh(WorldMesh& whole, const auto& positions, const auto& triangles, const Frame<double>& placement) {
    const auto first = static_cast<uint32_t>(whole.positions.size());
    for (const auto p : positions) whole.positions.push_back(to_world(placement, cast<double>(p)));
    for (const auto& [a, b, c] : triangles) whole.triangles.push_back({first + a, first + b, first + c});
}

}  // namespace

QuadricGrid grid_of(const Quadric& quadric) {
    constexpr uint32_t columns = 96;
    const uint32_t rows = quadric.kind == Quadric::Kind::Sphere ? 48 : 1;
    QuadricGrid grid;
    for (uint32_t row = 0; row <= rows; ++row) {
        for (uint32_t column = 0; column <= columns; ++column)
            grid.positions.push_back(
                point_at(quadric, grid.uvs.emplace_back(Vector2<double>{1.0 * column / columns, 1.0 * row / rows})));
    }
    for (uint32_t i = 0; i < rows * columns; ++i) {
        const uint32_t a = i + i / columns, b = a + columns + 1;
        grid.triangles.insert(grid.triangles.end(), {{a, a + 1, b + 1}, {a, b + 1, b}});
    }
    return grid;
}

WorldMesh world_mesh(const Scene& scene, std::span<const Object> objects) {
    WorldMesh whole;
    for (const Object& object : objects) {
        for (const Part& part : object.parts) {
            const Shape& shape = scene.shapes[part.shape];
            const Frame<double> placement = object.placement * own_frame(shape);
            if (const auto* mesh = std::get_if<Mesh>(&shape)) {
                add_mesh(whole, mesh->positions, mesh->triangles, placement);
            } else if (const auto quadric = quadric_of(shape)) {
                const QuadricGrid grid = grid_of(*quadric);
                add_mesh(whole, grid.positions, grid.triangles, placement);
            } else if (std::holds_alternative<Curves>(shape)) {
                throw Error({}, quote(object.name) + " is made of curves, which have no mesh");
            } else {
                throw Error({}, quote(object.name) + " is an unbounded plane, which has no mesh",
                            R"(make it a "quad")");
            }
        }
    }
    return whole;
}

}  // namespace glimt
