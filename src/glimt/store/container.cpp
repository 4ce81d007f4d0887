#include <glimt/base/files.h>
#include <glimt/base/gzip.h>
#include <glimt/store/container.h>
#include <glimt/store/fingerprint.h>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace glimt {
namespace {

static_assert(std::endian::native == std::endian::little, "the data are stored as they lie in memory");

using Seal = std::array<char, sizeof(uint32_t)>;

std::string first_line(std::string_view kind) { return fmt::format("glimt {}\n", kind); }

/// Calls `use` with the pieces of the file.
void with_pieces(std::string_view kind, const Json& header, std::span<const std::string_view> data, auto use) {
    Json all{{"format", file_format}, {"glimt", GLIMT_VERSION}};
    all.update(header);
    const std::string head = first_line(kind) + to_line(all);
    std::vector<std::string_view> pieces{head};
    pieces.insert(pieces.end(), data.begin(), data.end());
    uint32_t sum = 0;
    for (const std::string_view piece : pieces) sum = checksum(piece, sum);
    const auto seal = std::bit_cast<Seal>(sum);
    pieces.emplace_back(seal.data(), seal.size());
    use(std::span<const std::string_view>(pieces));
}

}  // namespace

void write_container(const std::filesystem::path& path, std::string_view kind, const Json& header,
                     std::span<const std::string_view> data) {
    with_pieces(kind, header, data, [&](auto pieces) { write_file(path, pieces); });
}

std::string encode_container(std::string_view kind, const Json& header, std::span<const std::string_view> data) {
    std::string bytes;
    with_pieces(kind, header, data, [&](auto pieces) {
        for (const std::string_view piece : pieces) bytes += piece;
    });
    return bytes;
}

bool is_container(const std::filesystem::path& path, std::string_view kind) {
    const std::string start = first_line(kind);
    return first_bytes(path, start.size()) == start;
}

Container::Container(const std::filesystem::path& path, std::string_view kind)
    : Container(read_file(path, IfEmpty::Accept), {path.string()}, kind) {}

Container::Container(std::string bytes, Location location, std::string_view kind)
    : location_(std::move(location)), kind_(kind), bytes_(std::move(bytes)) {
    const std::string start = first_line(kind);
    if (bytes_.size() < start.size() && start.starts_with(bytes_)) throw damaged("it is cut short");
    if (!bytes_.starts_with(start)) {
        const std::string_view other = kind == "shard" ? "checkpoint" : "shard";
        if (bytes_.starts_with(first_line(other)))
            throw Error(location_, fmt::format("the file is not a glimt {}, but a {}", kind, other));
        throw Error(location_, fmt::format("the file is not a glimt {}, or its start is damaged", kind));
    }
    Seal seal{};
    bytes_.copy(seal.data(), seal.size(), bytes_.size() - seal.size());
    bytes_.resize(bytes_.size() - seal.size());
    const size_t header_end = bytes_.find('\n', start.size());
    if (header_end == std::string::npos || checksum(bytes_) != std::bit_cast<uint32_t>(seal)) {
        throw damaged("its checksum is wrong, so it is cut short or has been changed");
    }
    header_ =
        nlohmann::json::parse(std::string_view(bytes_).substr(start.size(), header_end - start.size()), nullptr, false);
    position_ = header_end + 1;
    if (const int64_t format = integer("format", 1, INT32_MAX); format > file_format) {
        throw Error(
            location_,
            fmt::format("the {} has format version {}, and this glimt reads up to {}", kind, format, file_format),
            fmt::format("use glimt {} or later", field<std::string>("glimt")));
    }
}

int64_t Container::integer(const char* key, int64_t least, int64_t most) const {
    const auto value = field<double>(key);
    if (!(value >= static_cast<double>(least) && value <= static_cast<double>(most))) throw improper(key);
    if (!header_.at(key).is_number_integer()) throw improper(key);
    return field<int64_t>(key);
}

std::array<size_t, 3> Container::counts(const char* key) const {
    const auto list = header_.find(key);
    const auto is_count = [](const nlohmann::json& value) { return value.is_number_unsigned(); };
    if (list == header_.end() || list->size() != 3 || !std::all_of(list->begin(), list->end(), is_count))
        throw improper(key);
    return field<std::array<size_t, 3>>(key);
}

void Container::expect_end() const {
    if (position_ != bytes_.size()) throw damaged("it has more data than its header says");
}

void Container::expect(size_t count) const {
    if (count > bytes_.size() - position_) throw damaged("it has less data than its header says");
}

std::string_view Container::take(size_t count) {
    expect(count);
    return std::string_view(bytes_).substr(std::exchange(position_, position_ + count), count);
}

std::optional<std::string> Container::other_version() const {
    const auto version = field<std::string>("glimt");
    return version == GLIMT_VERSION ? std::nullopt : std::optional(version);
}

Error Container::improper(const char* key) const { return damaged(fmt::format("its header has no proper {}", key)); }

Error Container::damaged(const std::string& how) const {
    return {location_, fmt::format("the {} is damaged: {}", kind_, how), "copy it again, or remove it and render anew"};
}

}  // namespace glimt
