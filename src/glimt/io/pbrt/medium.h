#pragma once

#include <glimt/io/pbrt/draft.h>

namespace glimt::pbrt {

/// What a `MakeNamedMedium` statement describes, or the nearest that we have.
[[nodiscard]] Medium read_medium(Draft& draft, Statement& statement, const Frame<double>& placement);

}  // namespace glimt::pbrt
