#pragma once

#include <glimt/image/layers.h>

#include <set>

namespace glimt {

struct Comparison {
    /// The mean of (A - B)^2 / (B^2 + 0.01), over pixels and colour channels.
    double rel_mse = 0;
    /// The mean of FLIP's map.
    double flip = 0;
    /// The greatest difference in the colour and alpha.
    double max_difference = 0;
    /// The FLIP error map, in false colour.
    Image heat_map;
    /// The relMSE of alpha, as "A", if either file has it, and of each other layer that both have. For ids it is the
    /// share of pixels that differ, and with a NaN it is infinite.
    std::map<std::string, double> layer_errors;
    std::set<std::string> only_in_test, only_in_reference;
};

/// Compares colours as linear light over black, by HDR-FLIP unless both images have integers. If their display windows
/// have one size, they are compared over both data windows; or else the data windows must have one size. Empty if
/// neither holds.
[[nodiscard]] std::optional<Comparison> compare(Layers test, Layers reference);

}  // namespace glimt
