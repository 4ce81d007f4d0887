#include <glimt/image/mip_level.h>
#include <glimt/io/parallel.h>
#include <glimt/scene/texture_graph.h>
#include <glimt/session/texture_levels.h>

#include <set>

namespace glimt {
namespace {

/// Those whose images have more than one level.
std::vector<uint32_t> large_textures(const Scene& scene) {
    std::vector<uint32_t> large;
    for (uint32_t i = 0; i < scene.textures.size(); ++i) {
        const auto* texture = std::get_if<ImageTexture>(&scene.textures[i]);
        if (texture != nullptr && coarsest_level(*texture->image) > 0) large.push_back(i);
    }
    return large;
}

/// A mean of their texels would move surfaces, or has no encoding to be taken in.
std::set<uint32_t> whole_textures(const Scene& scene) {
    std::set<uint32_t> whole;
    for (const Material& material : scene.materials) {
        for (const ShaderParam& param : {material.opacity, material.displacement}) {
            for (const uint32_t texture : textures_below(scene.textures, param.texture)) whole.insert(texture);
        }
    }
    for (const uint32_t i : large_textures(scene)) {
        if (std::get<ImageTexture>(scene.textures[i]).gamma != 1) whole.insert(i);
    }
    return whole;
}

bool is_above_limit(const Scene& scene) {
    std::map<const void*, size_t> sizes;
    for (const uint32_t i : large_textures(scene)) {
        const Image& image = *std::get<ImageTexture>(scene.textures[i]).image;
        sizes[image.source ? static_cast<const void*>(image.source.get()) : &image] = whole_bytes(image);
    }
    size_t sum = 0;
    for (const auto& [identity, size] : sizes) sum += size;
    return sum > whole_images_limit;
}

}  // namespace

bool TextureLevels::load_whole(Scene& scene) {
    large_ = large_textures(scene);
    are_reduced_ = is_above_limit(scene);
    const bool keeps_all = !are_reduced_;
    const std::set<uint32_t> whole = keeps_all ? std::set<uint32_t>{} : whole_textures(scene);
    std::map<uint32_t, int> levels;
    for (const uint32_t i : large_) {
        if (keeps_all || whole.contains(i)) levels[i] = 0;
    }
    if (keeps_all) drop_unused(scene, levels);
    return set(scene, levels);
}

bool TextureLevels::load(Scene& scene, std::span<const int> levels) {
    const std::set<uint32_t> whole = whole_textures(scene);
    std::map<uint32_t, int> wanted;
    for (const uint32_t i : large_)
        wanted[i] = whole.contains(i) ? 0 : min(levels[i], coarsest_level(*std::get<0>(key_of(scene, i))));
    drop_unused(scene, wanted);
    return set(scene, wanted);
}

bool TextureLevels::restore(Scene& scene) {
    const bool has_changed = !loaded_.empty();
    for (const auto& [index, image] : std::exchange(loaded_, {}))
        std::get<ImageTexture>(scene.textures[index]).image = image;
    return has_changed;
}

TextureLevels::Key TextureLevels::key_of(const Scene& scene, uint32_t texture) const {
    const auto& own = std::get<ImageTexture>(scene.textures[texture]);
    const auto swapped = loaded_.find(texture);
    return {swapped != loaded_.end() ? swapped->second : own.image, own.srgb, own.is_converted_as_color};
}

void TextureLevels::drop_unused(const Scene& scene, const std::map<uint32_t, int>& levels) {
    std::set<Key> used;
    for (const auto& [texture, level] : levels) used.insert(key_of(scene, texture));
    std::erase_if(current_, [&](const auto& entry) { return !used.contains(entry.first); });
}

bool TextureLevels::set(Scene& scene, const std::map<uint32_t, int>& levels) {
    std::map<Key, int> finest;
    for (const auto& [texture, level] : levels) {
        int& least = finest.try_emplace(key_of(scene, texture), level).first->second;
        least = min(least, level);
    }
    std::vector<std::tuple<const Key*, int, std::shared_ptr<const Image>*>> stale;
    for (const auto& [key, level] : finest) {
        std::shared_ptr<const Image>& image = current_[key];
        if (!image || image->level != level) stale.emplace_back(&key, level, &image);
    }
    in_parallel(stale.size(), [&](size_t i) {
        const auto& [key, level, image] = stale[i];
        *image = at_level(std::get<0>(*key), level, std::get<1>(*key), std::get<2>(*key));
    });
    bool has_changed = false;
    for (const auto& [texture, level] : levels) {
        const Key key = key_of(scene, texture);
        std::shared_ptr<const Image>& image = std::get<ImageTexture>(scene.textures[texture]).image;
        if (image == current_[key]) continue;
        loaded_.try_emplace(texture, std::exchange(image, current_[key]));
        has_changed = true;
    }
    return has_changed;
}

}  // namespace glimt
