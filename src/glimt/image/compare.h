#pragma once

#include <glimt/image/image.h>

namespace glimt {

struct Comparison {
    /// The mean of (A - B)^2 / (B^2 + 0.01), over pixels and colour channels.
    double rel_mse = 0;
    /// The mean of FLIP's map.
    double flip = 0;
    /// The greatest difference in any channel, alpha too.
    double max_difference = 0;
    /// That map, in false colour.
    Image heat_map;
};

/// Compares images of one size as `read_image` gives them. Integers are sRGB with straight alpha; all are compared as
/// linear light over black. FLIP is the HDR kind unless both have integers.
[[nodiscard]] Comparison compare(const Image& test, const Image& reference);

}  // namespace glimt
