#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace glimt::json {

struct Member;

/// A JSON value that remembers its line. An object's members are in file order.
struct Node {
    std::variant<std::monostate, bool, double, std::string, std::vector<Node>, std::vector<Member>> data;
    int line = 0;
};

struct Member {
    std::string key{};
    int line = 0;
    Node value{};
};

enum class RepeatedKeys : uint8_t { Refuse, Keep };

/// Parses JSON with comments. Throws `Error` for bad syntax or nesting past the limit.
[[nodiscard]] Node parse_tree(std::string_view text, const std::string& file,
                              RepeatedKeys repeated = RepeatedKeys::Refuse);

}  // namespace glimt::json
