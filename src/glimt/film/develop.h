#pragma once

// From a film's sums to means. A pixel has a render's `samples`, unless it has stopped before.

#include <glimt/film/film.h>
#include <glimt/image/image.h>

namespace glimt {

/// RGB, or premultiplied RGBA.
[[nodiscard]] Image develop(const Film& film, int samples);

/// One pixel of that, before it is rounded.
[[nodiscard]] Rgb<double> color_of(const Film& film, uint32_t pixel, int samples);

/// Of a layer that counts in samples.
[[nodiscard]] Image develop_shares(const Film& film, Layer layer, int samples);

/// One channel: how much of each pixel the objects cover. Caught shadows are not in it.
[[nodiscard]] Image develop_matte(const Film& film, int samples);

}  // namespace glimt
