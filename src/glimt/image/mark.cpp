#include <glimt/base/gzip.h>
#include <glimt/image/mark.h>

#include <fmt/core.h>

#include <charconv>
#include <fstream>

namespace glimt {
namespace {

constexpr std::string_view mark_opening = "glimt (samples ", pfm_zeros = "0000000000000000000";
constexpr size_t mark_reach = 512, unsealed_bytes = 4, block_size = size_t{1} << 16;

std::string sealed_text(const Mark& mark, uint32_t crc) {
    return fmt::format("{}{}, {}, CRC {:08x})", mark_opening, mark.samples, mark.is_stopped ? "stopped" : "finished",
                       crc);
}

int leading_number(std::string_view text) {
    int number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

/// Parses the mark without verifying its checksum.
Mark mark_in(std::string_view text) {
    return {leading_number(text.substr(mark_opening.size())), text.find("stopped") != std::string_view::npos};
}

/// Empty if there is none.
std::string_view find_mark(std::string_view file) {
    const std::string_view head = file.substr(0, mark_reach);
    const size_t start = head.find(mark_opening), end = head.find(')', start);
    return end == std::string_view::npos ? std::string_view() : head.substr(start, end + 1 - start);
}

std::optional<Mark> mark_in_scale(std::string_view head) {
    const size_t start = head.find(fmt::format("1.0{}", pfm_zeros));
    if (start == std::string_view::npos) return {};
    const int digits = leading_number(head.substr(start + 3));
    return digits >= 10 ? std::optional(Mark{digits / 10, digits % 10 == 0}) : std::nullopt;
}

std::string take_bytes(std::ifstream& file, size_t count) {
    std::string bytes(count, '\0');
    bytes.resize(file.read(bytes.data(), std::ssize(bytes)).gcount());
    return bytes;
}

std::optional<Mark> mark_of_file(const std::filesystem::path& path, bool checks_contents) {
    if (std::error_code absent; !is_regular_file(path, absent)) return {};
    std::ifstream file(path, std::ios::binary);
    const std::string head = take_bytes(file, mark_reach);
    if (head.starts_with("PF\n")) return mark_in_scale(head);
    const std::string_view text = find_mark(head);
    if (text.empty()) return {};
    const Mark mark = mark_in(text);
    if (!checks_contents) return mark;

    file.clear();
    file.seekg(text.data() - head.data() + std::ssize(text) + std::streamoff{unsealed_bytes});
    uint32_t crc = 0;
    while (file) crc = checksum(take_bytes(file, block_size), crc);
    return sealed_text(mark, crc) == text ? std::optional(mark) : std::nullopt;
}

}  // namespace

std::optional<Mark> read_mark(const std::filesystem::path& path) { return mark_of_file(path, true); }

std::optional<Mark> peek_mark(const std::filesystem::path& path) { return mark_of_file(path, false); }

std::string mark_text(const Mark& mark) { return sealed_text(mark, 0); }

void seal(std::string& file) {
    const std::string_view text = find_mark(file);
    const size_t start = text.data() - file.data();
    const uint32_t crc = checksum(std::string_view(file).substr(start + text.size() + unsealed_bytes));
    file.replace(start, text.size(), sealed_text(mark_in(text), crc));
}

void seal(AtomicFile& file) {
    const std::string head = file.read(0, mark_reach);
    const std::string_view text = find_mark(head);
    if (text.empty()) return;  // The write has failed, which `commit` reports.
    const size_t start = text.data() - head.data();
    uint32_t crc = 0;
    for (uint64_t at = start + text.size() + unsealed_bytes;; at += block_size) {
        const std::string block = file.read(at, block_size);
        if (block.empty()) break;
        crc = checksum(block, crc);
    }
    file.write(start, sealed_text(mark_in(text), crc));
}

std::string to_pfm_digits(const Mark& mark) {
    return mark.samples > 0 ? fmt::format("{}{}{:d}", pfm_zeros, mark.samples, !mark.is_stopped) : "";
}

}  // namespace glimt
