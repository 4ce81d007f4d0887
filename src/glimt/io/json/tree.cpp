#include <glimt/base/error.h>
#include <glimt/base/text.h>
#include <glimt/io/json/tree.h>
#include <glimt/io/words.h>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

namespace glimt::json {
namespace {

/// The text and how far it has been read, since nlohmann's events carry no position.
class Source {
  public:
    /// Advances a position that the source holds.
    struct Iterator : std::iterator_traits<std::istreambuf_iterator<char>> {
        const char** position;

        char operator*() const { return **position; }
        void operator++() const { ++*position; }
        bool operator==(const Iterator& other) const { return *position == *other.position; }
    };

    explicit Source(std::string_view text) : text_(text.data()), next_(text_), end_(text_ + text.size()) {}

    Iterator begin() { return {{}, &next_}; }
    Iterator end() { return {{}, &end_}; }

    /// Of the token just read. The last character is left out: after a number, it belongs to what follows.
    int line() {
        for (; counted_ + 1 < consumed().size(); ++counted_) line_ += text_[counted_] == '\n' ? 1 : 0;
        return line_;
    }

    [[nodiscard]] bool stopped_at_trailing_comma() const {
        std::string_view text = consumed();
        if (!text.ends_with(']') && !text.ends_with('}')) return false;
        text.remove_suffix(1);
        return text.substr(0, text.find_last_not_of(" \t\r\n") + 1).ends_with(',');
    }

  private:
    [[nodiscard]] std::string_view consumed() const { return {text_, next_}; }

    const char *text_, *next_, *end_;
    size_t counted_ = 0;
    int line_ = 1;
};

/// Receives nlohmann's SAX events.
class TreeBuilder {
  public:
    TreeBuilder(Source& source, const std::string& file, RepeatedKeys repeated)
        : source_(source), file_(file), repeated_(repeated) {}

    Node take_root() { return std::move(root_); }

    bool null() { return add({{}, source_.line()}); }
    bool boolean(bool value) { return add({value, source_.line()}); }
    bool number_integer(int64_t value) { return add({static_cast<double>(value), source_.line()}); }
    bool number_unsigned(uint64_t value) { return add({static_cast<double>(value), source_.line()}); }
    bool number_float(double value, const std::string& /*text*/) { return add({value, source_.line()}); }
    bool string(std::string& value) { return add({std::move(value), source_.line()}); }
    static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
    bool start_array(size_t /*size*/) { return open({std::vector<Node>{}, source_.line()}); }
    bool start_object(size_t /*size*/) { return open({std::vector<Member>{}, source_.line()}); }
    bool end_array() { return close(); }
    bool end_object() { return close(); }

    bool key(std::string& name) {
        const auto [first, is_new] = open_.back().key_lines.emplace(name, source_.line());
        if (!is_new && repeated_ == RepeatedKeys::Refuse) {
            fail(fmt::format("the key {} is repeated: it is first on line {}", quote(name), first->second));
        }
        std::get<std::vector<Member>>(open_.back().node.data).push_back({std::move(name), source_.line()});
        return true;
    }

    bool parse_error(size_t /*position*/, const std::string& /*token*/, const std::exception& error) {
        if (source_.stopped_at_trailing_comma()) fail("JSON allows no comma before a closing bracket", "remove it");
        std::string_view cause = error.what();
        cause = cause.substr(0, cause.find("; last read"));  // The line number says more than this excerpt.
        for (const std::string_view preamble_end : {"] ", ": ", " - "}) {  // "[ID] PLACE: CONTEXT - CAUSE"
            if (const size_t at = cause.find(preamble_end); at != std::string_view::npos) {
                cause.remove_prefix(at + preamble_end.size());
            }
        }
        fail(fmt::format("invalid JSON: {:.200}", cause),
             cause == "invalid literal" ? "put keys and text in straight double quotes, and numbers in digits" : "");
    }

  private:
    struct Container {
        Node node;
        std::map<std::string, int> key_lines{};
    };

    [[noreturn]] void fail(std::string cause, std::string fix = {}) {
        throw Error({file_, source_.line()}, std::move(cause), std::move(fix));
    }

    bool open(Node node) {
        constexpr size_t depth_limit = 1024;  // The tree's readers are recursive.
        if (open_.size() == depth_limit) fail(fmt::format("brackets nest deeper than the limit of {}", depth_limit));
        open_.push_back({std::move(node)});
        return true;
    }

    bool close() {
        Node node = std::move(open_.back().node);
        open_.pop_back();
        return add(std::move(node));
    }

    bool add(Node node) {
        if (open_.empty()) {
            root_ = std::move(node);
        } else if (auto* items = std::get_if<std::vector<Node>>(&open_.back().node.data)) {
            items->push_back(std::move(node));
        } else {
            std::get<std::vector<Member>>(open_.back().node.data).back().value = std::move(node);
        }
        return true;
    }

    Source& source_;
    const std::string& file_;
    RepeatedKeys repeated_;
    std::vector<Container> open_;
    Node root_;
};

/// nlohmann takes a zero byte for the end, and would drop what follows. Some writers pad with them.
void check_no_zero_byte(std::string_view text, const std::string& file) {
    using namespace std::string_view_literals;
    const size_t zero = text.find('\0');
    if (text.find_first_not_of("\0 \t\r\n"sv, zero) == std::string_view::npos) return;
    throw words::zero_byte({file, 1 + static_cast<int>(std::ranges::count(text.substr(0, zero), '\n'))});
}

}  // namespace

Node parse_tree(std::string_view text, const std::string& file, RepeatedKeys repeated) {
    check_no_zero_byte(text, file);
    Source source(text);
    TreeBuilder builder(source, file, repeated);
    nlohmann::json::sax_parse(source.begin(), source.end(), &builder, nlohmann::json::input_format_t::json,
                              /*strict=*/true,
                              /*ignore_comments=*/true);
    return builder.take_root();
}

}  // namespace glimt::json
