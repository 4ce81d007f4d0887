#pragma once

#include <glimt/texture/bump.h>

#include <gtest/gtest.h>

namespace glimt::test {

inline ImageTexture texture_of(Image image) { return {.image = std::make_shared<Image>(std::move(image))}; }

/// 1 and 2 above, 4 and 8 below.
inline ImageTexture four_texels(ImageTexture::Wrap wrap = ImageTexture::Wrap::Repeat) {
    ImageTexture texture = texture_of({2, 2, 1, std::vector<float>{1, 2, 4, 8}});
    texture.wrap_u = texture.wrap_v = wrap;
    return texture;
}

inline ShaderParam param_of(uint32_t texture, float value = 1) { return {grey(value), texture}; }

inline ParamRecord<float> last_of(const Scene& scene) {
    return compile(param_of(static_cast<uint32_t>(scene.textures.size() - 1)));
}

/// The colour of the scene's last texture.
inline Rgb<float> color_in(const Scene& scene, const TexturePoint<float>& point, Point<double> world_origin = {}) {
    const std::vector<PartInstance> parts = place(scene, world_origin);
    return evaluate(last_of(scene), compile_textures(scene, parts, world_origin), point);
}

inline Rgb<float> color_at(const Texture& texture, float u = 0.5f, float v = 0.5f) {
    return color_in({.textures = {texture}}, {.uv = {u, v}});
}

/// The bump gradient of the scene's last texture, on a surface whose u and v each move it 2 units, along x and y.
inline Vector2<float> rise_in(const Scene& scene, const TexturePoint<float>& point) {
    const std::vector<PartInstance> parts = place(scene);
    return bump_at(last_of(scene), compile_textures(scene, parts, {}), point, {2, 0, 0}, {0, 2, 0}, 1.0f).gradient;
}

/// One object, of one mesh and one material.
inline Scene scene_with(Mesh mesh, std::vector<Texture> textures, Material material = {}) {
    return {.shapes = {std::move(mesh)},
            .textures = std::move(textures),
            .materials = {std::move(material)},
            .objects = {{.parts = {{0, 0}}}}};
}

}  // namespace glimt::test
