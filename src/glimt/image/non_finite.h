#pragma once

#include <glimt/base/error.h>
#include <glimt/image/image.h>

namespace glimt {

/// Throws an `Error` that names the first pixel that is not finite.
void check_finite(const Image& image, const Location& file);

/// Replaces non-finite values, with a warning: an overflow by its greatest neighbour, any other by their mean. If
/// `warn` is empty, or they are over a quarter of all values, it throws as `check_finite` does.
void replace_non_finite(Image& image, const Location& file, const Warn& warn);

}  // namespace glimt
