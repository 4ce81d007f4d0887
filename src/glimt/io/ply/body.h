#pragma once

// The two encodings of a PLY file's rows, with the same members so that one template reads both.

#include <glimt/io/ply/header.h>
#include <glimt/io/words.h>

#include <algorithm>
#include <array>
#include <bit>

namespace glimt::ply {

/// One row a line.
class TextBody {
  public:
    TextBody(const Header& header, const std::string& file)
        : rest_(words::without_padding(header.body)), at_{file, header.body_line - 1} {}

    [[nodiscard]] const Location& location() const { return at_; }
    [[nodiscard]] bool at_end() const { return is_blank(rest_); }

    void begin_row() {
        if (at_end()) throw Error(at_, "the file is cut short: it has fewer rows than its header declares");
        do {
            row_ = words::take_line(rest_);
            ++at_.line;
        } while (is_blank(row_));
    }

    [[nodiscard]] bool has_spare_values() const { return !is_blank(row_); }

    /// With all the digits that are written, whatever the type.
    double read(Type /*type*/) {
        const std::string_view word = words::take_word(row_);
        if (word.empty()) throw Error(at_, "the line is cut short: it has fewer values than the header declares");
        if (const std::optional<double> value = words::to_number(word)) return *value;
        if (row_.empty() && rest_.empty() && words::to_number(std::string(word) + '0')) {
            throw Error(at_, "the file is cut short: it ends within a number");
        }
        throw words::bad_number(at_, word);
    }

  private:
    static bool is_blank(std::string_view text) {
        return std::ranges::all_of(text, [](char c) { return words::is_blank(c) || words::is_line_end(c); });
    }

    std::string_view rest_, row_;
    Location at_;
};

class BinaryBody {
  public:
    BinaryBody(const Header& header, const std::string& file)
        : rest_(header.body),
          at_{file},
          swapped_((header.format == Format::BigEndian) != (std::endian::native == std::endian::big)) {}

    [[nodiscard]] const Location& location() const { return at_; }
    /// Some writers end the file with a line feed.
    [[nodiscard]] bool at_end() const { return rest_.find_first_not_of("\r\n") == std::string_view::npos; }

    void begin_row() const {}
    [[nodiscard]] static bool has_spare_values() { return false; }

    double read(Type type) {
        switch (type) {
            case Type::Int8:
                return take<int8_t>();
            case Type::Uint8:
                return take<uint8_t>();
            case Type::Int16:
                return take<int16_t>();
            case Type::Uint16:
                return take<uint16_t>();
            case Type::Int32:
                return take<int32_t>();
            case Type::Uint32:
                return take<uint32_t>();
            case Type::Int64:
                return take<int64_t>();
            case Type::Uint64:
                return take<uint64_t>();
            case Type::Float32:
                return take<float>();
            default:
                return take<double>();
        }
    }

  private:
    template <class T>
    double take() {
        if (rest_.size() < sizeof(T)) fail();
        std::array<char, sizeof(T)> bytes;
        std::copy_n(rest_.begin(), sizeof(T), bytes.begin());
        rest_.remove_prefix(sizeof(T));
        if (swapped_) std::ranges::reverse(bytes);
        return static_cast<double>(std::bit_cast<T>(bytes));
    }

    [[noreturn]] void fail() const {
        throw Error(at_, "the file is cut short: it has less data than its header declares");
    }

    std::string_view rest_;
    Location at_;
    bool swapped_;
};

}  // namespace glimt::ply
