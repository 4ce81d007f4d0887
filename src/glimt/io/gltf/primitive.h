#pragma once

#include <glimt/io/gltf/accessors.h>

namespace glimt::gltf {

/// Whether one of a mesh's "primitives" has surfaces, and not points or lines.
[[nodiscard]] bool has_triangles(const Field& primitive);

/// The data of a primitive that has triangles. Making one reads its buffers; any thread may then use it.
class Primitive {
  public:
    using Values = std::vector<std::array<double, 4>>;

    /// Takes those of the `attributes` that it has, which must include POSITION. `weights` are its morph targets'.
    /// Unless it `will_morph`, those of weight 0 are not read.
    Primitive(const Field& field, const std::vector<std::string>& attributes, const std::vector<double>& weights,
              bool will_morph, Accessors& accessors, Buffers& buffers);

    [[nodiscard]] const Field& field() const { return field_; }
    /// How many elements of accessors decoding it reads, by what the file declares.
    [[nodiscard]] size_t work() const;
    /// An upper bound on its vertices, by what the file declares.
    [[nodiscard]] size_t vertex_count() const;

    /// Decompresses it, and gives its triangles. Only the vertices that they use are kept, since primitives often
    /// share one long list.
    [[nodiscard]] std::vector<std::array<uint32_t, 3>> decode();
    /// After `decode`: each vertex's morphed values, with 1 past their width. None if it lacks the attribute.
    [[nodiscard]] Values values(const std::string& name, size_t least_width, size_t most_width) const;

    /// After `decode`: a morph target's displacement of each vertex. None if the target lacks the attribute.
    [[nodiscard]] std::vector<Vector<float>> shifts(const std::string& name, size_t target) const;

    /// After `decode`: how many vertices were left over after the last whole triangle.
    [[nodiscard]] size_t leftover() const { return leftover_; }

  private:
    struct Attribute {
        Accessor base;
        /// By their number, with their weights.
        std::map<size_t, std::pair<double, Accessor>> targets{};
    };

    void find(const std::string& name, const std::vector<double>& weights, bool will_morph, Accessors& accessors);
    [[nodiscard]] size_t corner_count() const;
    void decompress();
    [[nodiscard]] std::vector<uint32_t> renumbered_indices();

    Field field_, draco_;
    std::string_view draco_bytes_;
    size_t draco_size_ = 0;
    std::map<std::string, Attribute> attributes_;
    std::optional<Accessor> indices_;
    /// The file's number of each vertex that is kept.
    std::vector<uint32_t> kept_;
    size_t leftover_ = 0;
};

}  // namespace glimt::gltf
