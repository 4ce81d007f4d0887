#include <glimt/io/json/shapes.h>
#include <glimt/io/unit_meshes.h>

namespace glimt::json {

std::string read_shape_kind(const Value& shape) {
    return shape.one_of("shape", {"sphere", "quad", "box", "plane", "mesh"});
}

Words shape_keys(const std::string& kind) {
    if (kind == "sphere") return {"radius"};
    if (kind == "mesh") return {"positions", "triangles", "normals", "uvs"};
    return {};
}

uint32_t ShapeReader::read(const Value& object, const std::string& kind, Context& context) {
    SceneBuilder& builder = context.builder;
    if (kind == "mesh") return builder.add_shape(read_mesh(object, context.warn));
    if (kind == "sphere") return builder.add_shape(ExactSphere{object.number_or("radius", 1, positive)});
    if (kind == "plane") return builder.add_shape(UnboundedPlane{});
    const auto [entry, is_new] = unit_meshes_.try_emplace(kind);
    if (is_new) entry->second = builder.add_shape(kind == "quad" ? unit_quad() : unit_box());
    return entry->second;
}

}  // namespace glimt::json
