#pragma once

#include <glimt/io/gltf/buffers.h>

namespace glimt::gltf {

/// Which of an image's values a use takes, and how they are encoded.
enum class Use : uint8_t { Color, Vectors, Red, Green, Blue, Alpha };

/// The set and the KHR_texture_transform of a "textureInfo" object, for coordinates whose v runs up.
[[nodiscard]] Mapping read_mapping(const Field& info);

/// Adds textures to the scene. Their images stay empty until `decode_images`.
class Textures {
  public:
    Textures(Buffers& buffers, SceneBuilder& builder) : buffers_(buffers), builder_(builder) {}

    /// The texture of a "textureInfo" object. Nothing if the field is empty, or, with a warning, if its image is
    /// missing.
    [[nodiscard]] std::optional<uint32_t> add(const Field& info, Use use);
    /// In parallel.
    void decode_images();

  private:
    struct Encoded {
        Field field;
        /// Empty if the image is embedded.
        std::filesystem::path path{};
        std::string_view view{};
        std::shared_ptr<Image> image = std::make_shared<Image>();
    };

    [[nodiscard]] std::shared_ptr<const Image> find(const Field& image);
    [[nodiscard]] std::shared_ptr<const Image> find_in_file(const Field& image);
    [[nodiscard]] static Image decode(const Encoded& encoded);

    Buffers& buffers_;
    SceneBuilder& builder_;
    std::vector<Encoded> encoded_;
    std::map<Field, std::shared_ptr<const Image>> images_;
    std::map<std::filesystem::path, std::shared_ptr<const Image>> files_;
};

}  // namespace glimt::gltf
