#pragma once

#include <glimt/learn/evidence.h>

namespace glimt {

/// Sets all of the forecast but its zones, and says whether it could: pilots may have found no light.
[[nodiscard]] bool infer(Forecast& forecast, const Evidence& evidence);

}  // namespace glimt
