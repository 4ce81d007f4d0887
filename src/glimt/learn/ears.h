#pragma once

#include <glimt/learn/statistics.h>

namespace glimt {

/// Sets all of the cache but its cells, unless training has found no light.
void fit_cache(RadianceCache& cache, const TrainingStatistics& statistics);

}  // namespace glimt
