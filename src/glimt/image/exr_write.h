#pragma once

#include <glimt/image/picture.h>

#include <filesystem>

namespace glimt {

/// Writes a float RGB or RGBA image, with the passes and attributes of `rest`, compressed without loss. Channels have
/// 32 bits, except that light has 16 if `rest.finish` asks for it. Light is then clamped to the range of a half float.
void write_exr(const std::filesystem::path& path, const Image& color, const Picture& rest);

}  // namespace glimt
