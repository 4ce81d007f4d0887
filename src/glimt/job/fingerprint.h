#pragma once

#include <glimt/scene/scene.h>

#include <map>

namespace glimt {

/// What tells one job from another: a value for each thing that shapes its samples, under the name that a message gives
/// it. Files store both, so neither may ever be reworded. A new setting must be left out while it has its default.
using Fingerprint = std::map<std::string, std::string>;

/// Checksums of the files that a scene was read from. They do not depend on the files' folders, on the name of the
/// first, or on a scene file's layout, comments, sample count and tone. Throws `Error` if one cannot be read.
[[nodiscard]] Fingerprint fingerprint_of_sources(const Scene& scene);

/// The image's settings, but for the sample count and the tone.
[[nodiscard]] Fingerprint fingerprint_of(const ImageSettings& image);

/// In words; empty if they are the same. `here` and `there` say whose they are.
[[nodiscard]] std::string differences(Fingerprint ours, const Fingerprint& theirs, std::string_view here,
                                      std::string_view there);

}  // namespace glimt
