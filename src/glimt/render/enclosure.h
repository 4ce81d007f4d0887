#pragma once

#include <glimt/scene/part_instance.h>

namespace glimt {

/// The area, centroid and signed volume of a surface, in object space. Those of several parts can be added.
struct Enclosure {
    double area = 0;
    /// The integral of the front normal, which is zero for a closed surface.
    Vector<double> vector_area{};
    /// The centroid of the surface, not of the volume.
    Point<double> centroid{};
    /// The signed volume of the cone from the centroid to the surface. It is negative if the fronts face in.
    double volume = 0;
};

[[nodiscard]] Enclosure operator+(const Enclosure& a, const Enclosure& b);

/// 0 for a closed surface, 0.5 for a hemisphere, and 1 for a flat one.
[[nodiscard]] inline double openness(const Enclosure& enclosure) {
    return enclosure.area > 0 ? length(enclosure.vector_area) / enclosure.area : 1;
}

/// Whether a surface is closed except for small holes. A box that lacks one face counts as closed.
[[nodiscard]] inline bool is_closed(const Enclosure& enclosure) { return openness(enclosure) < 0.25; }

/// Measures a part, with a cache of the shapes' own values. A sphere or a cylinder counts as unclipped, and a disk or a
/// plane as flat.
[[nodiscard]] Enclosure enclosure_of(const Scene& scene, const PartInstance& part, ShapeCache<Enclosure>& cache);

}  // namespace glimt
