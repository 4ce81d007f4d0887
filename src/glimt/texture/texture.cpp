#include <glimt/texture/texture.h>

namespace glimt {

Textures compile_textures(const Scene& scene, std::span<const Placed> /*parts*/, Point<double> /*anchor*/) {
    Textures textures;
    for (const Texture& texture : scene.textures) textures.images.push_back(view_of(std::get<ImageTexture>(texture)));
    return textures;
}

PaintRecord<float> compile(const Paint& paint) { return {paint.value, paint.texture.value_or(none)}; }

}  // namespace glimt
