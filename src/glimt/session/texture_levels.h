#pragma once

#include <glimt/scene/scene.h>

#include <map>
#include <span>

namespace glimt {

/// Swaps the images of a scene's textures for other MIP levels of them: see image/mip_level.h.
class TextureLevels {
  public:
    /// Whether `load_whole` found the scene's images too large to be kept whole.
    [[nodiscard]] bool are_reduced() const { return are_reduced_; }

    /// For a scene as it was loaded. It makes whole the images that decide where surfaces are, as masks and
    /// displacement do; and all, unless they `are_reduced`. These two say whether any texture has changed. They throw
    /// `Error` if a file cannot be read again.
    bool load_whole(Scene& scene);

    /// Gives the other textures those levels. Textures that share an image get the finest that any of them needs.
    bool load(Scene& scene, std::span<const int> levels);

    /// Gives the textures the images that they were loaded with, and says whether any had another. Those are kept for
    /// the next picture.
    bool restore(Scene& scene);

  private:
    /// An image as it was loaded, with `srgb` and `is_converted_as_color`.
    using Key = std::tuple<std::shared_ptr<const Image>, bool, bool>;

    [[nodiscard]] Key key_of(const Scene& scene, uint32_t texture) const;
    void drop_unused(const Scene& scene, const std::map<uint32_t, int>& levels);
    bool set(Scene& scene, const std::map<uint32_t, int>& levels);

    bool are_reduced_ = false;
    /// The textures whose images have more than one level.
    std::vector<uint32_t> large_;
    /// By the textures' indices, for those that have been swapped.
    std::map<uint32_t, std::shared_ptr<const Image>> loaded_;
    std::map<Key, std::shared_ptr<const Image>> current_;
};

}  // namespace glimt
