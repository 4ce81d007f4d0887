#pragma once

#include <glimt/math/frame.h>

#include <variant>
#include <vector>

namespace glimt {

/// A chain of transforms, outermost first: constant frames and indices into `Animation::nodes`. Their product is an
/// animated placement. It is empty for a static one.
using TransformChain = std::vector<std::variant<Frame<double>, uint32_t>>;

/// Concatenates two chains: `inner` is applied first.
[[nodiscard]] inline TransformChain operator*(TransformChain outer, const TransformChain& inner) {
    outer.insert(outer.end(), inner.begin(), inner.end());
    return outer;
}

/// The given chain, or if that is empty, a chain of the static placement alone.
[[nodiscard]] inline TransformChain chain_or(const TransformChain& chain, const Frame<double>& placement) {
    return chain.empty() ? TransformChain{placement} : chain;
}

}  // namespace glimt
