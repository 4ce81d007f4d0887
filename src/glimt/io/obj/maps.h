#pragma once

#include <glimt/io/obj/mtl.h>

#include <map>
#include <tuple>

namespace glimt::obj {

/// An MTL map with its options. Its value is `base` plus `gain` times the texture's.
struct Map {
    /// By their UDIM numbers. A plain image has the number 0.
    std::map<int, ImageTexture> tiles{};
    float base = 0, gain = 1;
    /// -bm.
    float strength = 1;
};

/// Makes the textures of one model's materials.
class Maps {
  public:
    enum class Kind : uint8_t { Color, Data, Mask };

    Maps(SceneBuilder& builder, ModelFiles& files) : builder_(builder), files_(files) {}

    /// Loads a map for the next material. Empty if its image is missing, which is recorded in `Scene::missing`.
    [[nodiscard]] std::optional<Map> find(const Reference& file, const tinyobj::texture_option_t& options, Kind kind);

    /// `value` times the map.
    [[nodiscard]] ShaderParam param(Rgb<float> value, const Map& map);
    [[nodiscard]] NormalMap normals(Map map);
    /// Most exporters write normal maps as bump maps, so the image's contents decide which it is.
    [[nodiscard]] NormalMap bumps(Map map);

  private:
    [[nodiscard]] uint32_t add(const Map& map);

    SceneBuilder& builder_;
    ModelFiles& files_;
    std::map<std::tuple<const Image*, ImageTexture::Channel, ImageTexture::Wrap, float>, std::shared_ptr<const Image>>
        normals_of_heights_;
};

}  // namespace glimt::obj
