#pragma once

#include <glimt/math/elementary.h>
#include <glimt/scene/shape.h>

#include <span>

namespace glimt {

/// How much a face counts towards the normal at its corner `at`: its angle there, so that it does not matter how a
/// surface is cut into faces (Thürmer and Wüthrich 1998, "Computing Vertex Normals from Polygonal Facets").
inline float corner_weight(Point<double> before, Point<double> at, Point<double> after) {
    const Vector<double> back = before - at, on = after - at;
    const double sine = length(cross(back, on)), cosine = dot(back, on), size = sine + abs(cosine);
    return size > 0 ? arctan2(static_cast<float>(sine / size), static_cast<float>(cosine / size)) : 0;
}

/// Gives normals to the triangles that have none, smooth across the edges that turn by less than `degrees`.
/// The meshes are one surface, whose triangles meet where their corners coincide, whatever their indices.
void smooth_normals(std::span<Mesh* const> meshes, double degrees);

}  // namespace glimt
