#pragma once

#include <glimt/io/pbrt/draft.h>

namespace glimt::pbrt {

void read_film(Draft& draft, Statement& statement);
void read_pixel_filter(Draft& draft, Statement& statement);

}  // namespace glimt::pbrt
