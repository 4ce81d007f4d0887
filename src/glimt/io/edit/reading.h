#pragma once

#include <glimt/base/text.h>
#include <glimt/io/json/sections.h>

#include <fmt/core.h>

namespace glimt::json {

/// Moves the scene into a builder, runs a reader of scene files on it, and moves it back. If that throws, all that it
/// has appended is taken out again.
void read_into(Scene& scene, const Warn& warn, const std::function<void(Context&)>& read);

/// Lets what is read name the scene's materials, but for those that objects have brought.
void name_materials(Context& context, const SharedAssets& assets);

[[nodiscard]] Error unknown_name(const Location& at, std::string_view noun, const std::string& name,
                                 const auto& things) {
    Words known;
    std::set<std::string_view> listed{""};
    for (const auto& thing : things) {
        if (listed.insert(thing.name).second) known.push_back(thing.name);
    }
    return {at, fmt::format("unknown {} {}", noun, quote(name)), suggest(name, known)};
}

/// `stem` and the first number from `number` on with which `is_taken` does not refuse it.
[[nodiscard]] std::string free_name(std::string_view stem, size_t number, const auto& is_taken) {
    while (is_taken(fmt::format("{}{}", stem, number))) ++number;
    return fmt::format("{}{}", stem, number);
}

}  // namespace glimt::json
