#pragma once

#include <glimt/io/import/process.h>
#include <glimt/io/model_files.h>

namespace glimt::importer {

/// A number of the reply, brought into a range.
[[nodiscard]] inline double number_of(const Json& owner, const char* key, double fallback, double low = 0,
                                      double high = magnitude_limit) {
    return clamp(owner.value(key, fallback), low, high);
}

[[nodiscard]] Rgb<float> color_of(const Json& triple, double low = 0);

/// The reply's images and materials, as src/importer/shading.py describes them.
class Materials {
  public:
    /// Decodes the images, in parallel.
    Materials(const Reply& reply, const Location& file, ModelFiles& files, SceneBuilder& builder);

    /// Gives its index in the scene.
    [[nodiscard]] uint32_t add(const Json& material);
    /// A missing image gets that placeholder.
    [[nodiscard]] ImageTexture image_texture(const Json& texture, Rgb<float> placeholder);

  private:
    [[nodiscard]] ShaderParam param(const Json& param, Rgb<float> placeholder);
    [[nodiscard]] Texture texture(const Json& texture, Rgb<float> placeholder);
    /// Of a material's key, with values from 0 to `most`.
    [[nodiscard]] ShaderParam bounded(const Json& material, const char* key, float fallback, float most = 1);

    Location file_;
    SceneBuilder& builder_;
    std::vector<LoadedImage> images_;
};

}  // namespace glimt::importer
