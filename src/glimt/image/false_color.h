#pragma once

// False-colour views of passes. They are linear, and get the sRGB curve when they are written.

#include <glimt/image/picture.h>

namespace glimt {

/// From black at 0 through purple and orange to pale yellow at 1.
[[nodiscard]] Rgb<float> heat(double value);

/// RGB, as docs/passes.md describes it.
[[nodiscard]] Image viewable(Pass pass, const Image& values, const Finish& finish);

}  // namespace glimt
