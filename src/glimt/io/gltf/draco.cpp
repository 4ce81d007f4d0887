#include <glimt/io/gltf/bytes.h>
#include <glimt/io/gltf/draco.h>

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <new>
#include <stdexcept>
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

/// Turns Draco's exceptions into an `Error`. It returns a status, but corrupt counts make its containers throw.
auto guarded(const Field& description, auto decode) {
    try {
        return decode();
    } catch (const std::bad_alloc&) {
        description.fail("has Draco data that is damaged, or too large for the memory");
    } catch (const std::length_error&) {
        description.fail("has damaged Draco data");
    }
}

}  // namespace

size_t declared_draco_size(std::string_view bytes, const Field& description) {
    const auto require = [&](bool is_read) {
        if (!is_read) description.fail("has damaged Draco data: its header cannot be read");
    };
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    draco::DracoHeader header{};
    require(draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok());
    const int version = 100 * header.version_major + header.version_minor;
    if (version >= 103 && (header.flags & METADATA_FLAG_MASK) != 0) {
        draco::GeometryMetadata metadata;
        require(
            guarded(description, [&] { return draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata); }));
    }

    const bool is_sequential = header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING;
    const auto take_count = [&] {
        uint32_t count = 0;
        require(version < (is_sequential ? 202 : 200) ? buffer.Decode(&count) : draco::DecodeVarint(&count, &buffer));
        return size_t{count};
    };
    if (!is_sequential) {
        uint8_t traversal = 0;
        require(buffer.Decode(&traversal));
        if (version < 202) take_count();  // Of new vertices.
    }
    const size_t first = take_count(), second = take_count();
    return is_sequential ? std::max(3 * first, second) : std::max(first, 3 * second);
}

DracoMesh::DracoMesh(std::string_view bytes, const Field& description) : description_(description) {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    auto decoded = guarded(description, [&] { return draco::Decoder().DecodeMeshFromBuffer(&buffer); });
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
    const bool maps_all = attribute->is_mapping_identity() || attribute->indices_map_size() >= result.count;
    const size_t stored = attribute->buffer() != nullptr ? attribute->buffer()->data_size() : 0;
    if (!maps_all || stored < attribute->size() * size) description_.fail("has damaged Draco data");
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
