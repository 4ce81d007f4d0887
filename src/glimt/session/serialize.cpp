#include <glimt/session/serialize.h>

#include <fmt/core.h>

namespace glimt {
namespace {

constexpr std::streamsize least_chunk = 1 << 16;

Error cut_short() { return {{}, "the packed data are cut short"}; }

}  // namespace

std::string_view version() { return GLIMT_VERSION; }

std::streamsize ChunkWriter::xsputn(const char* bytes, std::streamsize size) {
    (size < least_chunk ? chunks.front() : chunks.emplace_back()).append(bytes, size);
    return size;
}

std::streamsize ChunkReader::xsgetn(char* bytes, std::streamsize size) {
    const std::string_view source = size < least_chunk ? first_ : next_chunk();
    if (std::cmp_less(source.copy(bytes, size), size)) throw cut_short();
    if (size < least_chunk) first_.remove_prefix(size);
    return size;
}

std::string_view ChunkReader::next_chunk() {
    if (chunks_.empty()) throw cut_short();
    return std::exchange(chunks_, chunks_.subspan(1)).front();
}

void check_version(cereal::BinaryInputArchive& archive) {
    std::string theirs;
    archive(theirs);
    if (theirs == version()) return;
    throw Error({}, fmt::format("glimt {:.20} packed this, and glimt {} cannot unpack it", theirs, version()),
                "install the same version on both sides");
}

}  // namespace glimt
