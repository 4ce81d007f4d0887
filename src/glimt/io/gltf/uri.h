#pragma once

#include <glimt/io/gltf/field.h>
#include <glimt/io/model_files.h>

namespace glimt::gltf {

[[nodiscard]] bool is_data_uri(const Field& uri);

/// The bytes that a data URI holds.
[[nodiscard]] std::string data_of(const Field& uri);

/// The file that any other URI names. One on a network is a failure.
[[nodiscard]] FoundFile file_of(const Field& uri, std::string_view noun, ModelFiles& files);

/// Mentions the file of every "uri" in the document, also in other scenes and in unknown extensions.
void mention_files(const Document& document, ModelFiles& files);

}  // namespace glimt::gltf
