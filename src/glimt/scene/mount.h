#pragma once

#include <glimt/math/frame.h>

#include <variant>
#include <vector>

namespace glimt {

/// A chain of transforms, outermost first: constant frames and indices into `Animation::nodes`. Their product is an
/// animated placement. It is empty for a static one.
using Mount = std::vector<std::variant<Frame<double>, uint32_t>>;

/// Concatenates two chains: `inner` is applied first.
[[nodiscard]] inline Mount operator*(Mount outer, const Mount& inner) {
    outer.insert(outer.end(), inner.begin(), inner.end());
    return outer;
}

/// The given chain, or if that is empty, a chain of the static placement alone.
[[nodiscard]] inline Mount mount_or(const Mount& mount, const Frame<double>& placement) {
    return mount.empty() ? Mount{placement} : mount;
}

}  // namespace glimt
