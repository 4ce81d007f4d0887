#pragma once

#include <glimt/base/text.h>

#include <nlohmann/json.hpp>

namespace glimt {

using Json = nlohmann::ordered_json;

/// On one line, with numbers at full precision. Bytes of a name that are not UTF-8 become U+FFFD, and controls are
/// escaped.
inline std::string to_text(const Json& json) {
    const auto dump = [&](bool in_ascii) { return json.dump(-1, ' ', in_ascii, Json::error_handler_t::replace); };
    std::string text = dump(false);
    if (printable(text) != text) text = dump(true);  // JSON itself lets U+007F to U+009F pass.
    return text;
}

inline std::string to_line(const Json& json) { return to_text(json) + "\n"; }

}  // namespace glimt
