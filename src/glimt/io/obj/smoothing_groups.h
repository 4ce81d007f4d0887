#pragma once

#include <glimt/io/obj/contents.h>

namespace glimt::obj {

/// Gives the corners without a normal the mean of the faces that share their position and smoothing group.
void apply_smoothing_groups(Contents& contents);

}  // namespace glimt::obj
