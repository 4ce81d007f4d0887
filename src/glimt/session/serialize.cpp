#include <glimt/session/serialize.h>

#include <fmt/core.h>

namespace glimt {

std::string_view version() { return GLIMT_VERSION; }

namespace parcel {
namespace {

Error cut_short() { return {{}, "the packed data are cut short"}; }

}  // namespace

std::string_view Unpacker::cut(std::string_view& bytes, size_t size) {
    if (size > bytes.size()) throw cut_short();
    const std::string_view start = bytes.substr(0, size);
    bytes.remove_prefix(size);
    return start;
}

std::string_view Unpacker::next_piece() {
    if (pieces_.empty()) throw cut_short();
    const std::string_view piece = pieces_.front();
    pieces_ = pieces_.subspan(1);
    return piece;
}

void check_version(const std::string& theirs) {
    if (theirs == version()) return;
    throw Error({}, fmt::format("glimt {:.20} packed this, and glimt {} cannot unpack it", theirs, version()),
                "install the same version on both sides");
}

}  // namespace parcel
}  // namespace glimt
