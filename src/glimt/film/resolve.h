#pragma once

// From a film's sums to means. `samples` is how far the render has got: see `samples_of`.

#include <glimt/film/film.h>
#include <glimt/image/image.h>

namespace glimt {

/// RGB; premultiplied RGBA with a transparent background or holdouts.
[[nodiscard]] Image resolve_color(const Film& film, int samples);

/// One pixel of that, before it is rounded.
[[nodiscard]] Rgb<double> color_of(const Film& film, uint32_t pixel, int samples);

/// The part of the colour that is in the channel at that offset.
[[nodiscard]] Image resolve_light(const Film& film, uint32_t offset, int samples);

/// Of three sums that count in sample weights.
[[nodiscard]] Image resolve_weighted(const Film& film, uint32_t offset, int samples);

/// One channel: how much of each pixel the objects cover. Caught shadows are not in it.
[[nodiscard]] Image resolve_coverage(const Film& film, int samples);

}  // namespace glimt
