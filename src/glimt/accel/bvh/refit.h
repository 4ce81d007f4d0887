#pragma once

#include <glimt/accel/bvh/tree.h>

namespace glimt::bvh {

/// Gives a subtree's leaves their faces' present vertices, and its nodes new boxes and traversal orders. Its lines have
/// been moved from those of `before`, and its faces may have other indices.
void refit(Tree& tree, const Primitives& primitives, const Subtree& before, const Subtree& now);

}  // namespace glimt::bvh
