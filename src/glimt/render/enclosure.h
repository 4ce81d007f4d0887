#pragma once

#include <glimt/scene/placed.h>

namespace glimt {

/// How a surface encloses space, in its object's coordinates. Those of several parts add up.
struct Enclosure {
    double area = 0;
    /// The integral of the front normal, which is zero for a closed surface.
    Vector<double> vector_area{};
    /// Of the surface.
    Point<double> centroid{};
    /// Of the cone from the centroid to the surface. It is negative if the fronts face in.
    double volume = 0;
};

[[nodiscard]] Enclosure operator+(const Enclosure& a, const Enclosure& b);

/// 0 for a closed surface, 0.5 for a hemisphere, and 1 for a flat one.
[[nodiscard]] inline double openness(const Enclosure& enclosure) {
    return enclosure.area > 0 ? length(enclosure.vector_area) / enclosure.area : 1;
}

/// But for holes. A box that lacks a face still is.
[[nodiscard]] inline bool is_closed(const Enclosure& enclosure) { return openness(enclosure) < 0.25; }

/// Measures each shape once.
class Enclosures {
  public:
    explicit Enclosures(const Scene& scene) : scene_(scene), of_shapes_(scene.shapes.size()) {}

    /// A round shape counts as whole, and a disk or a plane as flat.
    [[nodiscard]] Enclosure of(const Placed& part);

  private:
    const Scene& scene_;
    std::vector<std::optional<Enclosure>> of_shapes_;
};

}  // namespace glimt
