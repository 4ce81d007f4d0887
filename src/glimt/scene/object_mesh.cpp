#include <glimt/base/text.h>
#include <glimt/scene/object_mesh.h>
#include <glimt/scene/part_instance.h>
#include <glimt/scene/quadric.h>

namespace glimt {
namespace {

void add_tessellated(WorldMesh& mesh, const Quadric& quadric, const Frame<double>& placement) {
    constexpr uint32_t columns = 96;
    const uint32_t rows = quadric.kind == Quadric::Kind::Sphere ? 48 : 1;
    const auto first = static_cast<uint32_t>(mesh.positions.size());
    for (uint32_t row = 0; row <= rows; ++row) {
        for (uint32_t column = 0; column <= columns; ++column)
            mesh.positions.push_back(
                to_world(placement, point_at(quadric, {1.0 * column / columns, 1.0 * row / rows})));
    }
    for (uint32_t i = 0; i < rows * columns; ++i) {
        const uint32_t a = first + i + i / columns, b = a + columns + 1;
        mesh.triangles.insert(mesh.triangles.end(), {{a, a + 1, b + 1}, {a, b + 1, b}});
    }
}

}  // namespace

WorldMesh world_mesh(const Scene& scene, std::span<const Object> objects) {
    WorldMesh whole;
    for (const Object& object : objects) {
        for (const Part& part : object.parts) {
            const Shape& shape = scene.shapes[part.shape];
            const Frame<double> placement = object.placement * own_frame(shape);
            const auto first = static_cast<uint32_t>(whole.positions.size());
            if (const auto* mesh = std::get_if<Mesh>(&shape)) {
                for (const Point<float> p : mesh->positions)
                    whole.positions.push_back(to_world(placement, cast<double>(p)));
                for (const auto& [a, b, c] : mesh->triangles)
                    whole.triangles.push_back({first + a, first + b, first + c});
            } else if (const auto quadric = quadric_of(shape)) {
                add_tessellated(whole, *quadric, placement);
            } else {
                throw Error({}, quote(object.name) + " is an unbounded plane, which has no mesh",
                            R"(make it a "quad")");
            }
        }
    }
    return whole;
}

}  // namespace glimt
