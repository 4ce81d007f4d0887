#pragma once

#include <glimt/io/catmull_clark/rules.h>
#include <glimt/io/polygon_mesh.h>

namespace glimt::catmull_clark {

/// Where face-varying values are linear and not smooth, as in OpenSubdiv.
enum class FaceVarying : uint8_t { None, Corners, CornersAndJunctions, Boundaries, All };

struct Settings {
    /// An edge from a point to itself is a sharp corner. One that the cage lacks is ignored.
    std::vector<Edge> creases{};
    /// Whether the surface passes through the boundary's points that have one face.
    bool has_sharp_corners = true;
    FaceVarying face_varying = FaceVarying::CornersAndJunctions;
    int most_levels = 0;
    /// Refinement ends once no point is further from its limit than this share of the cage's diagonal.
    double tolerance = 0;
};

/// About a pixel, if the surface fills the picture.
inline constexpr double usual_tolerance = 1e-3;

struct Surface {
    PolygonMesh mesh;
    int levels = 0;
};

/// The most levels that leave so many corners at most `limit`.
[[nodiscard]] int levels_within(size_t corners, size_t limit);

/// Refines a cage, whose normals are ignored, and puts its points on the limit surface. The cage's points keep their
/// indices. The normals are smooth except across sharp edges.
[[nodiscard]] Surface subdivide(PolygonMesh cage, const Settings& settings);

}  // namespace glimt::catmull_clark
