#pragma once

#include <bit>
#include <cstring>
#include <string>
#include <string_view>

namespace glimt::gltf {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are little-endian");

/// The number at `offset`, which need not be aligned. The caller has checked that it lies within the bytes.
template <class T>
T load(std::string_view bytes, size_t offset) {
    T value;
    std::memcpy(&value, &bytes[offset], sizeof value);
    return value;
}

template <class T>
void store(std::string& bytes, size_t offset, T value) {
    std::memcpy(&bytes[offset], &value, sizeof value);
}

}  // namespace glimt::gltf
