#pragma once

// A scene whose images are too large together keeps each at one MIP level, the one that the picture needs. A level is
// always made from the whole image in one step, so it does not depend on what was in memory before.

#include <glimt/base/error.h>
#include <glimt/image/image.h>

#include <atomic>
#include <filesystem>

namespace glimt {

/// Up to this many bytes of images, a scene keeps them all whole.
inline constexpr size_t whole_images_limit = size_t{256} << 20;

/// The first level that is at most 512 texels wide and high. No image is kept coarser.
[[nodiscard]] int coarsest_level(const Image& image);

/// Those of level 0.
[[nodiscard]] std::array<int, 2> whole_size(const Image& image);
[[nodiscard]] size_t whole_bytes(const Image& image);

/// A box filter, of an image at level 0. Alpha is always linear.
[[nodiscard]] Image reduced(const Image& whole, int level, bool is_srgb);

/// Reads the file, unless the source has its bytes. Throws `Error` if that has changed.
[[nodiscard]] std::string bytes_of(const ImageSource& source);

/// Another level of an image that `for_texture` has been applied to with `is_color`, which it is applied to as well.
[[nodiscard]] std::shared_ptr<const Image> at_level(const std::shared_ptr<const Image>& image, int level, bool is_srgb,
                                                    bool is_color);

/// Decodes the textures of a scene: whole while they are within the limit together, and then at their coarsest.
class TextureDecoder {
  public:
    /// Any number of threads may call it. Throws `Error`.
    [[nodiscard]] Image decode(ImageSource source, bool is_srgb, const Warn& warn);

    [[nodiscard]] bool is_above_limit() const { return *bytes_ > whole_images_limit; }

  private:
    std::unique_ptr<std::atomic<size_t>> bytes_ = std::make_unique<std::atomic<size_t>>();
};

}  // namespace glimt
