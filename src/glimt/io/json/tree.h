#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace glimt::json {

struct Member;

/// A dense array of numbers in row-major order, such as one from NumPy.
struct Table {
    std::vector<size_t> shape{};
    std::variant<std::vector<uint8_t>, std::vector<uint16_t>, std::vector<int64_t>, std::vector<float>,
                 std::vector<double>>
        values{};
};

/// A JSON value that remembers its line. An object's members are in file order.
struct Node {
    std::variant<std::monostate, bool, double, std::string, std::vector<Node>, std::vector<Member>,
                 std::shared_ptr<const Table>>
        data;
    int line = 0;
};

struct Member {
    std::string key{};
    int line = 0;
    Node value{};
};

struct Document {
    Node root{};
    /// Paths in it are relative to this file's folder.
    std::string file{};
    /// A tree that a program made has no lines. Its nodes' `line` picks one of these, such as "objects[3]".
    std::vector<std::string> places{};
};

enum class RepeatedKeys : uint8_t { Refuse, Keep };

/// Parses JSON with comments. Throws `Error` for bad syntax or nesting past the limit.
[[nodiscard]] Node parse_tree(std::string_view text, const std::string& file,
                              RepeatedKeys repeated = RepeatedKeys::Refuse);

}  // namespace glimt::json
