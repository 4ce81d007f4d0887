#pragma once

#include <glimt/math/frame.h>

#include <variant>
#include <vector>

namespace glimt {

/// What carries a thing that moves: fixed frames and indices into `Animation::nodes`, outermost first. Their product is
/// its placement. A thing that stands still has none.
using Mount = std::vector<std::variant<Frame<double>, uint32_t>>;

/// `inner`, carried by `outer`.
[[nodiscard]] inline Mount operator*(Mount outer, const Mount& inner) {
    outer.insert(outer.end(), inner.begin(), inner.end());
    return outer;
}

/// The mount of a thing whose placement this is, whether or not it moves.
[[nodiscard]] inline Mount mount_or(const Mount& mount, const Frame<double>& placement) {
    return mount.empty() ? Mount{placement} : mount;
}

}  // namespace glimt
