#pragma once

#include <glimt/base/json.h>
#include <glimt/geometry/box.h>

namespace glimt::cli {

template <template <class> class V>
    requires Triple<V>
Json json_of(V<double> v) {
    return {v.x + 0.0, v.y + 0.0, v.z + 0.0};  // Adding zero turns -0 into 0.
}

/// An empty box has null for both corners.
inline Json json_of(const Box<double>& box) {
    if (is_empty(box)) return {{"min", nullptr}, {"max", nullptr}};
    return {{"min", json_of(box.min)}, {"max", json_of(box.max)}};
}

}  // namespace glimt::cli
