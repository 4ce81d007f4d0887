#pragma once

#include <glimt/learn/evidence.h>

namespace glimt {

/// Sets all of the forecast but its zones, unless pilots have found no light.
void infer(Forecast& forecast, const Evidence& evidence);

}  // namespace glimt
