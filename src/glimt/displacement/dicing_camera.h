#pragma once

#include <glimt/camera/view.h>

namespace glimt {

/// A camera at one moment, as far as it says how fine a mesh must be.
struct DicingCamera {
    Point<double> position;
    Vector<double> forward;
    /// A pixel's width at the camera, and what a unit of distance adds to it.
    double pixel_width, pixel_angle;
    /// The cone around its view: its radius at the camera, and its slope. They are infinite if it may face any way.
    double radius, slope;
};

/// One that `turns` goes round what it looks at, as for a turntable.
[[nodiscard]] DicingCamera dicing_camera(const View<double>& view, bool turns);

/// It must be a similarity, or near one.
[[nodiscard]] DicingCamera transformed(DicingCamera camera, const Frame<double>& transform);

/// How long an edge looks. One that is out of view counts an eighth, for its shadows and reflections.
[[nodiscard]] double pixels_along(const DicingCamera& camera, Point<double> a, Point<double> b);

}  // namespace glimt
