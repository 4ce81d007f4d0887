#pragma once

#include <glimt/io/gltf/field.h>

namespace glimt::gltf {

/// Limits memory and work to `expansion_limit`, since a few bytes of glTF can ask for any amount.
class Budget {
  public:
    explicit Budget(size_t input_bytes) : input_bytes_(input_bytes) {}

    void earn(size_t input_bytes) { input_bytes_ += input_bytes; }

    /// Throws `Error` at `asker` if `count` things of `size` bytes are too much.
    void spend(size_t count, size_t size, const Field& asker) {
        if (const size_t limit = expansion_limit(input_bytes_); count > (limit - spent_) / size) {
            asker.fail("makes the model grow past the limit of " + std::to_string(limit >> 20) +
                       " MiB for files of its size");
        }
        spent_ += count * size;
    }

  private:
    size_t input_bytes_, spent_ = 0;
};

}  // namespace glimt::gltf
