#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace glimt::fuzz {

/// Hands bytes to one of our parsers, and uses what comes of them. It may throw `Error`, and must do nothing worse.
using Target = std::function<void(std::string_view bytes)>;

/// By the extension of the files that they take. They render one in `render_every` of the scenes that load, chosen by
/// its bytes, since rendering takes far longer than reading.
[[nodiscard]] std::map<std::string, Target> make_targets(unsigned render_every);

}  // namespace glimt::fuzz
