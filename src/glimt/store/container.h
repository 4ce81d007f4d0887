#pragma once

// What checkpoints and shards are kept in: a line that names the kind, a line of JSON, the data, and the CRC-32 of all
// that. See docs/long-renders.md. Later formats must keep this much, so that any release can say what a file is.

#include <glimt/base/error.h>
#include <glimt/base/json.h>

#include <array>
#include <filesystem>
#include <optional>
#include <span>

namespace glimt {

/// The header gets the format's version and glimt's.
void write_container(const std::filesystem::path& path, std::string_view kind, const Json& header,
                     std::span<const std::string_view> data);

/// The contents of that file.
[[nodiscard]] std::string encode_container(std::string_view kind, const Json& header,
                                           std::span<const std::string_view> data);

/// Whether the file's first line names that kind.
[[nodiscard]] bool is_container(const std::filesystem::path& path, std::string_view kind);

/// A file whose checksum holds.
class Container {
  public:
    /// Throws `Error` if the file is of another kind, damaged, or of a newer format.
    Container(const std::filesystem::path& path, std::string_view kind);
    Container(std::string bytes, Location location, std::string_view kind);

    [[nodiscard]] bool has(const char* key) const { return header_.contains(key); }

    /// These throw `Error` if the header lacks it.
    template <class T>
    [[nodiscard]] T field(const char* key) const {
        static_assert(!std::is_same_v<T, int>, "`integer` checks the range");
        try {
            return header_.at(key).get<T>();
        } catch (const Json::exception&) {
            throw improper(key);
        }
    }
    [[nodiscard]] int64_t integer(const char* key, int64_t least, int64_t most) const;
    /// A list of three whole numbers, none negative.
    [[nodiscard]] std::array<size_t, 3> counts(const char* key) const;

    /// The next of the data. Throws `Error` if there is too little.
    [[nodiscard]] std::string_view take(size_t count);

    /// Throws `Error` if fewer bytes of data are left.
    void expect(size_t count) const;

    /// Throws `Error` if any are.
    void expect_end() const;

    /// The version of glimt that wrote it, unless that is this one.
    [[nodiscard]] std::optional<std::string> other_version() const;

    [[nodiscard]] Error damaged(const std::string& how) const;
    [[nodiscard]] Error improper(const char* key) const;
    [[nodiscard]] const Location& location() const { return location_; }

  private:
    Location location_;
    std::string kind_, bytes_;
    size_t position_ = 0;
    /// Unlike `Json`, it is built without copies, which would recurse as deep as a file nests.
    nlohmann::json header_;
};

}  // namespace glimt
