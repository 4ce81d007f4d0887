#include <glimt/io/gltf/bytes.h>
#include <glimt/io/gltf/draco.h>

#include <draco/compression/decode.h>

#include <utility>

namespace glimt::gltf {
namespace {

Component component_of(const draco::PointAttribute& attribute, const Field& id) {
    switch (attribute.data_type()) {
        case draco::DT_INT8:
            return Component::Int8;
        case draco::DT_UINT8:
            return Component::Uint8;
        case draco::DT_INT16:
            return Component::Int16;
        case draco::DT_UINT16:
            return Component::Uint16;
        case draco::DT_UINT32:
            return Component::Uint32;
        case draco::DT_FLOAT32:
            return Component::Float;
        default:
            id.fail("names an attribute whose type is not one of glTF's");
    }
}

}  // namespace

DracoMesh::DracoMesh(std::string_view bytes, const Field& description) : description_(description) {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) description.fail("has damaged Draco data: " + decoded.status().error_msg_string());
    mesh_ = std::move(decoded).value();
}

Accessor DracoMesh::indices() const {
    Accessor accessor{.field = description_, .component = Component::Uint32, .count = size_t{3} * mesh_->num_faces()};
    std::string bytes(accessor.count * sizeof(uint32_t), '\0');
    for (size_t i = 0; i < accessor.count; ++i) {
        store(bytes, i * sizeof(uint32_t), mesh_->face(draco::FaceIndex(static_cast<uint32_t>(i / 3)))[i % 3].value());
    }
    accessor.own(std::move(bytes));
    return accessor;
}

Accessor DracoMesh::attribute(const Field& id, const Field& accessor) const {
    const draco::PointAttribute* attribute = mesh_->GetAttributeByUniqueId(static_cast<uint32_t>(id.whole()));
    if (attribute == nullptr) id.fail("names no attribute of the Draco data");
    Accessor result = describe_accessor(accessor);
    result.component = component_of(*attribute, id);
    result.count = mesh_->num_points();
    result.width = attribute->num_components();
    const size_t size = result.element_size();
    std::string bytes(result.count * size, '\0');
    for (uint32_t point = 0; point < result.count; ++point) {
        const draco::AttributeValueIndex value = attribute->mapped_index(draco::PointIndex(point));
        if (value.value() >= attribute->size()) description_.fail("has damaged Draco data");
        std::memcpy(&bytes[point * size], attribute->GetAddress(value), size);
    }
    result.own(std::move(bytes));
    return result;
}

}  // namespace glimt::gltf
