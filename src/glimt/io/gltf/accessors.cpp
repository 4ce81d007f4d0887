#include <glimt/base/text.h>
#include <glimt/io/gltf/accessors.h>
#include <glimt/io/gltf/bytes.h>

#include <fmt/core.h>

#include <limits>
#include <utility>

namespace glimt::gltf {
namespace {

/// Calls `use` with a value of the C++ type that matches `component`.
auto with_type(Component component, auto use) {
    switch (component) {
        case Component::Int8:
            return use(int8_t{});
        case Component::Uint8:
            return use(uint8_t{});
        case Component::Int16:
            return use(int16_t{});
        case Component::Uint16:
            return use(uint16_t{});
        case Component::Uint32:
            return use(uint32_t{});
        default:
            return use(float{});
    }
}

Component read_component(const Field& type) {
    const size_t code = type.whole();
    if (code < 5120 || code > 5126 || code == 5124) type.fail(fmt::format("is {}, which is no type of glTF's", code));
    return static_cast<Component>(code);
}

size_t read_width(const Field& type) {
    constexpr std::array<std::pair<std::string_view, size_t>, 5> widths{
        {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}}};
    for (const auto& [name, width] : widths) {
        if (type.text() == name) return width;
    }
    type.fail("is " + quote(type.text()) + ", which does not suit its use");
}

}  // namespace

double Accessor::number(size_t element, size_t column) const {
    return with_type(component, [&]<class T>(T) {
        const auto value = static_cast<double>(load<T>(bytes, element * stride + column * sizeof(T)));
        return std::is_integral_v<T> && normalized ? max(value / std::numeric_limits<T>::max(), -1.0) : value;
    });
}

std::array<double, 4> Accessor::at(size_t element, double fill) const {
    std::array<double, 4> numbers{};
    for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = i < width ? number(element, i) : fill;
    return numbers;
}

Vector<double> Accessor::vector(size_t element) const {
    return {number(element, 0), number(element, 1), number(element, 2)};
}

size_t Accessor::element_size() const {
    return width * with_type(component, [](auto number) { return sizeof number; });
}

void Accessor::own(std::string elements) {
    storage = std::make_shared<const std::string>(std::move(elements));
    bytes = *storage;
    stride = element_size();
}

void Accessor::check_shape(size_t least_count, size_t least_width, size_t most_width) const {
    if (count < least_count) field.fail(fmt::format("has {} elements, but {} are needed", count, least_count));
    if (width < least_width || width > most_width) {
        field.fail(fmt::format("has {} numbers to an element, but {} are needed", width, least_width));
    }
}

void Accessor::check_indices() const {
    if (width != 1 || normalized || component == Component::Int8 || component == Component::Int16 ||
        component == Component::Float) {
        field.fail("holds indices, so it must be of unsigned integers that are not normalised");
    }
}

Accessor describe_accessor(const Field& accessor) {
    return {.field = accessor,
            .component = read_component(accessor["componentType"]),
            .normalized = accessor["normalized"].flag_or(false),
            .count = accessor["count"].whole(),
            .width = read_width(accessor["type"])};
}

const Accessor& Accessors::read(const Field& reference) {
    const Field field = reference.item_of("accessors");
    if (const auto found = known_.find(field); found != known_.end()) return found->second;
    Accessor accessor = describe_accessor(field);
    if (field["bufferView"]) {
        locate(accessor, field);
    } else {
        budget_.spend(accessor.count, accessor.element_size(), field);
        accessor.own(std::string(accessor.element_size(), '\0'));
        accessor.stride = 0;
    }
    if (const Field sparse = field["sparse"]) apply_sparse(accessor, sparse);
    return known_.emplace(field, std::move(accessor)).first->second;
}

void Accessors::locate(Accessor& accessor, const Field& place) {
    constexpr size_t stride_limit = 1 << 16;
    const Field view = place["bufferView"].item_of("bufferViews");
    const std::string_view bytes = buffers_.view(view);
    const size_t size = accessor.element_size(), offset = place["byteOffset"].whole_or(0);
    const size_t stride = view["byteStride"].whole_or(0);
    if (stride != 0 && (stride < size || stride > stride_limit)) {
        view["byteStride"].fail(
            fmt::format("is {}, which does not suit the elements of {} bytes in {}", stride, size, place.path()));
    }
    accessor.stride = std::max(stride, size);
    const size_t end = accessor.count == 0 ? offset : offset + (accessor.count - 1) * accessor.stride + size;
    if (end > bytes.size()) {
        place.fail(fmt::format("ends at byte {}, but {} has only {}", end, view.path(), bytes.size()));
    }
    accessor.bytes = bytes.substr(offset);
}

void Accessors::apply_sparse(Accessor& accessor, const Field& sparse) {
    Accessor indices{.field = sparse["indices"],
                     .component = read_component(sparse["indices"]["componentType"]),
                     .count = sparse["count"].whole()};
    indices.check_indices();
    locate(indices, sparse["indices"]);
    Accessor values = accessor;
    values.count = indices.count;
    locate(values, sparse["values"]);

    const size_t size = accessor.element_size();
    budget_.spend(accessor.count + indices.count, size, accessor.field);
    std::string elements(accessor.count * size, '\0');
    for (size_t i = 0; i < accessor.count; ++i) accessor.bytes.copy(&elements[i * size], size, i * accessor.stride);
    for (size_t i = 0; i < indices.count; ++i) {
        const size_t index = indices.index(i);
        if (index >= accessor.count) {
            indices.field.fail(fmt::format("holds {}, but there are only {} elements", index, accessor.count));
        }
        values.bytes.copy(&elements[index * size], size, i * values.stride);
    }
    accessor.own(std::move(elements));
}

}  // namespace glimt::gltf
