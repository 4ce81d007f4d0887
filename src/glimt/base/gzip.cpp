#include <glimt/base/gzip.h>

#include <fmt/core.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <memory>
#include <new>

namespace glimt {

bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b\x08"); }

std::string gunzip(std::string_view packed, const Location& at) {
    constexpr size_t chunk = 1 << 18;
    constexpr int gzip_only = 16;
    const size_t limit = std::max(size_t{1} << 30, 64 * packed.size());

    z_stream stream{};
    if (inflateInit2(&stream, MAX_WBITS + gzip_only) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);
    std::string bytes, buffer(chunk, '\0');
    while (bytes.size() <= limit) {
        const size_t offered = std::min(packed.size(), chunk);
        stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
        stream.avail_in = static_cast<uInt>(offered);
        stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
        stream.avail_out = chunk;
        const int status = inflate(&stream, Z_NO_FLUSH);
        packed.remove_prefix(offered - stream.avail_in);
        bytes.append(buffer, 0, chunk - stream.avail_out);

        if (status == Z_STREAM_END) {
            if (packed.find_first_not_of('\0') == std::string_view::npos) return bytes;
            inflateReset(&stream);  // A gzip file may hold several members (RFC 1952).
        } else if (status == Z_BUF_ERROR) {
            throw Error(at, "the gzipped file is cut short", "copy or download it again");
        } else if (status != Z_OK) {
            const char* reason = stream.msg != nullptr ? stream.msg : zError(status);
            throw Error(at, fmt::format("the gzipped file is damaged: {}", reason));
        }
    }
    throw Error(at, fmt::format("the gzipped file grows beyond the limit of {} bytes", limit), "unpack it with gunzip");
}

uint32_t checksum(std::string_view bytes, uint32_t before) {
    if (bytes.empty()) return before;  // A null pointer would reset zlib's CRC.
    return static_cast<uint32_t>(crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace glimt
