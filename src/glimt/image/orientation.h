#pragma once

#include <glimt/image/image.h>

namespace glimt {

/// How a file's lines of pixels lie in the picture.
struct Orientation {
    bool lines_are_columns = false;
    bool starts_at_right = false, starts_at_bottom = false;
};

/// In rows from the top left.
[[nodiscard]] Image upright(Image stored, Orientation orientation);

}  // namespace glimt
