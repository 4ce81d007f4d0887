#pragma once

#include <glimt/io/gltf/field.h>

namespace glimt::gltf {

/// A few bytes of glTF can ask for any amount of memory and work, by compression or by naming the same data again and
/// again. This keeps both in proportion to the input.
class Budget {
  public:
    explicit Budget(size_t input_bytes) { earn(input_bytes); }

    void earn(size_t input_bytes) { limit_ += input_bytes * expansion; }

    /// Throws `Error` at `asker` if `count` things of `size` bytes are too much.
    void spend(size_t count, size_t size, const Field& asker) {
        if (count > (limit_ - spent_) / size) {
            asker.fail("makes the model grow past the limit of " + std::to_string(limit_ >> 20) +
                       " MiB for files of its size");
        }
        spent_ += count * size;
    }

  private:
    static constexpr size_t expansion = 128;

    size_t limit_ = size_t{512} << 20;
    size_t spent_ = 0;
};

}  // namespace glimt::gltf
