#include <glimt/io/json/sections.h>
#include <glimt/io/mesh_builder.h>
#include <glimt/io/subdivision.h>

#include <fmt/core.h>

#include <ranges>

namespace glimt::json {
namespace {

/// The list `key`, which has an item for each position if it is there at all.
std::vector<Value> vertex_items(const Value& object, std::string_view key, size_t count) {
    const std::optional<Value> list = object.find(key);
    return list ? list->items(count, "items, one for each position") : std::vector<Value>{};
}

uint32_t read_index(const Value& value, size_t count) {
    const auto index = static_cast<uint32_t>(value.integer(0, std::numeric_limits<uint32_t>::max()));
    if (index >= count) {
        value.fail(fmt::format("is the index {}, but there are {} positions", index, count), "count them from 0");
    }
    return index;
}

/// Red, green and blue, and alpha if it is not 1.
std::array<float, 4> read_vertex_color(const Value& value) {
    const std::vector<Value> channels = value.items();
    if (channels.size() != 3 && channels.size() != 4)
        value.fail(fmt::format("must hold 3 or 4 numbers for a colour, not {}", channels.size()));
    std::array<float, 4> color{0, 0, 0, 1};
    for (size_t k = 0; k < channels.size(); ++k) color[k] = static_cast<float>(channels[k].number(non_negative));
    return color;
}

}  // namespace

Mesh read_mesh(const Value& object, const Warn& warn) {
    std::vector<Point<double>> points;
    for (const Value& position : object.items_of("positions")) points.push_back(as<Point>(position.triple()));
    Mesh mesh;
    for (const Value& triangle : object.items_of("triangles")) {
        const std::vector<Value> v = triangle.items(3, "indices");
        mesh.triangles.push_back(
            {read_index(v[0], points.size()), read_index(v[1], points.size()), read_index(v[2], points.size())});
    }
    gather_unused(points, std::views::join(mesh.triangles));
    set_positions(mesh, points);
    if (mesh.triangles.empty()) warn({object.location(), "the mesh has no \"triangles\""});

    bool warned = false;
    for (const Value& normal : vertex_items(object, "normals", points.size())) {
        mesh.normals.push_back(as<Normal>(cast<float>(direction_of(normal.triple()))));
        if (warned || mesh.normals.back() != Normal<float>{}) continue;
        warn({normal.location(), "a normal is zero; the triangle's own is used there"});
        warned = true;
    }
    for (const Value& item : vertex_items(object, "uvs", points.size())) {
        const Vector2<double> uv = item.pair();
        mesh.uvs.push_back({static_cast<float>(uv.x), static_cast<float>(uv.y)});
    }
    for (const Value& item : vertex_items(object, "colors", points.size()))
        mesh.colors.push_back(read_vertex_color(item));
    object.exclude("subdivide", {"normals"});
    const std::optional<Value> levels = object.find("subdivide");
    if (!levels) return mesh;
    return subdivide(std::move(mesh), static_cast<int>(levels->integer(0, 64)), levels->location());
}

}  // namespace glimt::json
