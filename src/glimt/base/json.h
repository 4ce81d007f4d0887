#pragma once

#include <nlohmann/json.hpp>

namespace glimt {

using Json = nlohmann::ordered_json;

/// On one line, with numbers at full precision. Bytes of a name that are not UTF-8 become U+FFFD.
inline std::string to_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }
inline std::string to_line(const Json& json) { return to_text(json) + "\n"; }

}  // namespace glimt
