#include <glimt/io/catmull_clark/surface.h>
#include <glimt/io/json/sections.h>
#include <glimt/io/mesh_builder.h>
#include <glimt/io/subdivision.h>

#include <fmt/core.h>

#include <ranges>
#include <set>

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

PolygonMesh read_polygons(const Value& object) {
    PolygonMesh mesh;
    for (const Value& position : object.items_of("positions")) mesh.points.push_back(as<Point>(position.triple()));
    const size_t count = mesh.points.size();
    object.exclude("faces", {"triangles"});
    for (const Value& face : object.items_of(object.find("faces") ? "faces" : "triangles")) {
        const std::vector<Value> corners = object.find("faces") ? face.items() : face.items(3, "indices");
        if (corners.size() < 3) face.fail("needs at least 3 indices");
        if (corners.size() > corner_limit) throw too_many_corners(face.location());
        for (const Value& corner : corners) mesh.indices.push_back(read_index(corner, count));
        mesh.starts.push_back(static_cast<uint32_t>(mesh.indices.size()));
    }
    for (const Value& normal : vertex_items(object, "normals", count))
        mesh.normals.values.push_back(cast<float>(direction_of(normal.triple())));
    if (object.find("uvs")) mesh.uvs.emplace_back();
    for (const Value& uv : vertex_items(object, "uvs", count))
        mesh.uvs.front().values.push_back(cast<float>(Vector<double>{uv.pair().x, uv.pair().y, 0}));
    for (const Value& item : vertex_items(object, "colors", count)) {
        const auto [r, g, b, alpha] = read_vertex_color(item);
        if (alpha != 1) item.fail("has alpha, which only a mesh of triangles with Loop's scheme or none can have");
        mesh.colors.values.push_back({r, g, b});
    }
    return mesh;
}

PolygonMesh catmull_clark_surface(const Value& object, PolygonMesh cage) {
    constexpr size_t usual_corners = size_t{1} << 22, most_corners = size_t{1} << 25;
    object.exclude("subdivide", {"normals"});
    object.exclude("scheme", {"normals"});
    catmull_clark::Settings settings{.most_levels = catmull_clark::levels_within(cage.indices.size(), usual_corners),
                                     .tolerance = catmull_clark::usual_tolerance};
    if (const auto levels = object.find("subdivide")) {
        settings = {.most_levels = static_cast<int>(levels->integer(0, 64))};
        if (settings.most_levels > catmull_clark::levels_within(cage.indices.size(), most_corners))
            levels->fail(fmt::format("would make more than the limit of {} triangles", most_corners / 2));
    }
    std::set<std::pair<uint32_t, uint32_t>> edges;
    if (object.find("creases")) {
        catmull_clark::for_each_corner(cage.starts, [&](uint32_t, uint32_t, uint32_t corner, uint32_t next) {
            edges.insert(std::minmax(cage.indices[corner], cage.indices[next]));
        });
    }
    for (const Value& crease : object.items_of("creases")) {
        const std::vector<Value> parts = crease.items(3, "numbers: two indices and a sharpness");
        settings.creases.push_back({read_index(parts[0], cage.points.size()), read_index(parts[1], cage.points.size()),
                                    static_cast<float>(parts[2].number(non_negative))});
        const auto [first, second, sharpness] = settings.creases.back();
        if (first != second && !edges.contains(std::minmax(first, second))) crease.fail("is not an edge of any face");
    }
    return subdivide(std::move(cage), settings).mesh;
}

Mesh read_triangles(const Value& object, const Warn& warn) {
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

}  // namespace

Mesh read_mesh(const Value& object, const Warn& warn) {
    const std::optional<Value> scheme = object.find("scheme");
    const bool is_catmull_clark = scheme ? scheme->one_of("scheme", {"loop", "catmull-clark"}) != "loop"
                                         : object.find("faces") && object.find("subdivide");
    if (is_catmull_clark) return triangulate(catmull_clark_surface(object, read_polygons(object)), 1).front().mesh;
    if (const auto creases = object.find("creases"))
        creases->fail("is only for a Catmull-Clark surface", R"(add "scheme": "catmull-clark")");
    if (scheme && (object.find("faces") || !object.find("subdivide")))
        scheme->fail(R"(needs "triangles" and "subdivide")");
    return object.find("faces") ? triangulate(read_polygons(object), 1).front().mesh : read_triangles(object, warn);
}

}  // namespace glimt::json
