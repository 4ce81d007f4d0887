#include <glimt/io/edit/unused_assets.h>

#include <algorithm>

namespace glimt::json {
namespace {

class AssetReleaser {
  public:
    AssetReleaser(Scene& scene, Outline& outline)
        : scene_(scene), outline_(outline), assets_(outline.assets), is_used_(scene.shapes.size()) {
        for (const Object& object : scene.objects) {
            for (const Part& part : object.parts) is_used_[part.shape] = true;
        }
    }

    void release(const Part& part) {
        if (assets_.volume_materials.erase(part.material) > 0) release_material(part.material);
        const auto model = std::ranges::find_if(
            assets_.models, [&](const auto& entry) { return contains(entry.second.shapes, part.shape); });
        if (model == assets_.models.end()) {
            if (!is_used_[part.shape]) release_shape(part.shape);
        } else if (const IndexRange shapes = model->second.shapes;
                   std::count(is_used_.begin() + shapes.first, is_used_.begin() + shapes.end, true) == 0) {
            release_model(assets_.models.extract(model).mapped());
        }
    }

    /// Shapes keep their blanks, since caches know a mesh by its index.
    void drop_last_blanks() {
        while (!scene_.materials.empty() && scene_.materials.back().is_released) scene_.materials.pop_back();
        const auto drop = [](auto& list, std::set<uint32_t>& blanks) {
            while (!list.empty() && blanks.erase(static_cast<uint32_t>(list.size() - 1)) > 0) list.pop_back();
        };
        drop(scene_.textures, outline_.blank_textures);
        drop(scene_.media, outline_.blank_media);
    }

  private:
    void release_shape(uint32_t shape) {
        scene_.shapes[shape] = Mesh{};
        std::erase_if(assets_.unit_meshes, [&](const auto& entry) { return entry.second == shape; });
        std::erase_if(scene_.animation.deformers, [&](const Deformer& deformer) { return deformer.shape == shape; });
    }

    void release_medium(uint32_t medium) {
        scene_.media[medium] = {};
        outline_.blank_media.insert(medium);
    }

    void release_material(uint32_t material) {
        if (const auto filling = scene_.materials[material].filling) release_medium(*filling);
        scene_.materials[material] = {.is_released = true};
        assets_.brought_materials.erase(material);
        std::erase_if(scene_.missing, [&](const MissingFile& file) { return file.material == material; });
    }

    void release_model(const LoadedModel& model) {
        for (uint32_t i = model.shapes.first; i < model.shapes.end; ++i) release_shape(i);
        for (uint32_t i = model.media.first; i < model.media.end; ++i) release_medium(i);
        for (uint32_t i = model.materials.first; i < model.materials.end; ++i) {
            if (i != assets_.default_material) release_material(i);
        }
        std::erase_if(assets_.scaled_materials, [&](const auto& entry) {
            if (!contains(model.materials, entry.first.first)) return false;
            release_material(entry.second);
            return true;
        });
        for (uint32_t i = model.textures.first; i < model.textures.end; ++i) {
            scene_.textures[i] = VertexColorTexture{};
            outline_.blank_textures.insert(i);
        }
    }

    Scene& scene_;
    Outline& outline_;
    SharedAssets& assets_;
    std::vector<bool> is_used_;
};

}  // namespace

void release_assets(Scene& scene, Outline& outline, std::span<const Part> removed) {
    AssetReleaser releaser(scene, outline);
    for (const Part& part : removed) releaser.release(part);
    releaser.drop_last_blanks();
}

}  // namespace glimt::json
