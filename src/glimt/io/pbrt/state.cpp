#include <glimt/io/pbrt/state.h>

#include <fmt/core.h>

namespace glimt::pbrt {
namespace {

/// pbrt-v4 reads `TransformBegin` and `TransformEnd` as other spellings of `AttributeBegin` and `AttributeEnd`.
std::string_view family_of(std::string_view keyword) {
    if (keyword.starts_with("Object")) return "Object";
    return keyword.starts_with("Import") ? "Import" : "Attribute";
}

}  // namespace

void StateStack::open(const Statement& begin) {
    constexpr size_t depth_limit = 1024;  // Each block holds a copy of the state.
    if (blocks_.size() == depth_limit) {
        throw Error(begin.location, fmt::format("blocks nest deeper than the limit of {}", depth_limit));
    }
    blocks_.push_back({begin.keyword, begin.location, current_});
}

void StateStack::close(const Statement& end) {
    if (blocks_.empty()) {
        throw Error(end.location, fmt::format("{} has no {}Begin before it", end.keyword, family_of(end.keyword)));
    }
    Block& block = blocks_.back();
    if (family_of(block.keyword) != family_of(end.keyword)) {
        throw Error(end.location, fmt::format("{} cannot end the {} of {}:{}", end.keyword, block.keyword,
                                              block.location.file, block.location.line));
    }
    current_ = std::move(block.outer);
    blocks_.pop_back();
}

void StateStack::check_closed(size_t depth) const {
    if (blocks_.size() <= depth) return;
    const Block& block = blocks_.back();
    throw Error(block.location, fmt::format("{} has no {}End after it", block.keyword, family_of(block.keyword)));
}

}  // namespace glimt::pbrt
