#pragma once

#include <glimt/image/image.h>

namespace glimt {

/// The flips and transposition between a file's rows and the picture's.
struct Orientation {
    bool lines_are_columns = false;
    bool starts_at_right = false, starts_at_bottom = false;
};

/// Reorders the pixels into rows from the top left.
[[nodiscard]] Image upright(Image stored, Orientation orientation);

}  // namespace glimt
