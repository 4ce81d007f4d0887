#pragma once

#include <glimt/geometry/box.h>

#include <nlohmann/json.hpp>

namespace glimt::cli {

using Json = nlohmann::ordered_json;

/// On one line, with numbers at full precision. Bytes of a name that are not UTF-8 become U+FFFD.
inline std::string to_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }
inline std::string to_line(const Json& json) { return to_text(json) + "\n"; }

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
