#pragma once

#include <glimt/io/gltf/buffers.h>

#include <memory>

namespace glimt::gltf {

/// OpenGL's codes.
enum class Component : uint16_t { Int8 = 5120, Uint8 = 5121, Int16 = 5122, Uint16 = 5123, Uint32 = 5125, Float = 5126 };

/// `count` elements of `width` numbers each, which are known to lie within `bytes`.
struct Accessor {
    /// What describes it, for messages.
    Field field;
    Component component = Component::Float;
    bool normalized = false;
    size_t count = 0, width = 1, stride = 0;
    std::string_view bytes{};
    /// Holds the bytes, unless a buffer does.
    std::shared_ptr<const std::string> storage{};

    /// The element's first four numbers, and `fill` past its width.
    [[nodiscard]] std::array<double, 4> at(size_t element, double fill = 0) const;
    [[nodiscard]] double number(size_t element, size_t column) const;
    [[nodiscard]] Vector<double> vector(size_t element) const;
    /// The element's first number, of an accessor for which `check_indices` has passed.
    [[nodiscard]] uint32_t index(size_t element) const { return static_cast<uint32_t>(number(element, 0)); }

    [[nodiscard]] size_t element_size() const;
    /// Makes it own these tightly packed elements.
    void own(std::string elements);

    /// These throw `Error` unless it suits its use.
    void check_shape(size_t least_count, size_t least_width, size_t most_width) const;
    void check_indices() const;
};

/// The type and count of one of "accessors", without its data.
[[nodiscard]] Accessor describe_accessor(const Field& accessor);

class Accessors {
  public:
    Accessors(Buffers& buffers, Budget& budget) : buffers_(buffers), budget_(budget) {}

    /// The accessor that the number `reference` names.
    [[nodiscard]] const Accessor& read(const Field& reference);

  private:
    /// Finds its elements from an object with "bufferView" and "byteOffset".
    void locate(Accessor& accessor, const Field& place);
    void apply_sparse(Accessor& accessor, const Field& sparse);

    Buffers& buffers_;
    Budget& budget_;
    std::map<Field, Accessor> known_;
};

}  // namespace glimt::gltf
