#pragma once

#include <glimt/render/query/exact_hit.h>

namespace glimt {

/// Appends a ray's sorted hits to `kept`. Of the triangles that it hits at a shared edge or corner, it keeps one for
/// each surface that is crossed there. Where the ray only touches an object, it keeps one from each side that is hit.
void add_each_crossing_once(std::vector<Crossing>& kept, const Scene& scene, const CompiledScene& compiled,
                            const Ray<double>& ray, std::span<const Crossing> hits);

}  // namespace glimt
