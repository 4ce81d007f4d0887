#pragma once

#include <glimt/io/pbrt/draft.h>

namespace glimt::pbrt {

/// What a `MakeNamedMedium` statement describes, or the nearest that we have.
/// `failure` gets why the file of its grid cannot be read. The grid is then empty.
[[nodiscard]] Medium read_medium(Draft& draft, Statement& statement, const Frame<double>& placement,
                                 std::optional<Message>& failure);

}  // namespace glimt::pbrt
