#pragma once

#include <glimt/base/error.h>
#include <glimt/image/image.h>

namespace glimt {

/// Throws `Error` naming the first pixel that is not.
void check_finite(const Image& image, const Location& file);

/// Fills in the values that are not finite from their neighbours, with a warning: an overflow with the greatest, and
/// any other with their mean. It does as `check_finite` if `warn` is empty, or if they are over a quarter of all.
void mend(Image& image, const Location& file, const Warn& warn);

}  // namespace glimt
