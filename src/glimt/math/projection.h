#pragma once

#include <glimt/math/matrix.h>

#include <cstdint>
#include <optional>

namespace glimt {

/// From near to far, z / w runs from -1 to 1 in OpenGL and from 0 to 1 in the others. y points up except in Vulkan.
enum class ClipSpace : uint8_t { OpenGl, Direct3d, Metal, Vulkan };

/// The edges of a view, in view space. For a perspective view they are taken at a depth of 1.
template <class F>
struct ViewWindow {
    F left{-1}, right{1}, bottom{-1}, top{1};
};

inline namespace GLIMT_ISA {

/// From the world to view space, where x is right, y up and -z forward, whatever the world's hand or the clip space.
/// It is the inverse of the camera's frame, once the pose's own y (down) and z (forward) are reversed.
template <std::floating_point F>
constexpr Matrix4<F> view_matrix(const Frame<F>& pose) {
    const Basis<F> axes = transpose(pose.axes * scaling(Vector<F>{1, -1, -1}));
    return to_matrix(Frame<F>{Point<F>{} - to_world(axes, as<Vector>(pose.origin)), axes});
}

/// z / w at the near plane.
template <std::floating_point F>
constexpr F near_depth(ClipSpace clip) {
    return clip == ClipSpace::OpenGl ? -1 : 0;
}
/// y / w at the top of the view.
template <std::floating_point F>
constexpr F top_edge(ClipSpace clip) {
    return clip == ClipSpace::Vulkan ? -1 : 1;
}

/// A symmetric window. The aspect ratio is width over height.
template <std::floating_point F>
constexpr ViewWindow<F> centered_window(F height, Same<F> aspect) {
    return {-height * aspect / 2, height * aspect / 2, -height / 2, height / 2};
}
/// The window for a vertical field of view. It has no area unless that is between 0 and 180 degrees.
template <std::floating_point F>
ViewWindow<F> perspective_window(F fov_degrees, Same<F> aspect) {
    const SinCos<F> half = sin_cos_degrees(fov_degrees / 2);
    return centered_window(fov_degrees > 0 && fov_degrees < 180 ? 2 * half.sin / half.cos : 0, aspect);
}

/// From view space to clip space, between two depths in front of the camera.
/// Empty unless the window has an area and near < far < infinity.
template <std::floating_point F>
constexpr std::optional<Matrix4<F>> orthographic_matrix(ViewWindow<F> window, Same<F> near, Same<F> far,
                                                        ClipSpace clip) {
    const Vector<F> size{window.right - window.left, window.top - window.bottom, far - near};
    if (!(size.x > 0 && size.y > 0 && size.z > 0 && is_finite(size))) return std::nullopt;
    const F up = top_edge<F>(clip), start = near_depth<F>(clip);
    const Point<F> shift{(0 - window.right - window.left) / size.x, (0 - up * (window.top + window.bottom)) / size.y,
                         (start * far - near) / size.z};
    return to_matrix(Frame<F>{shift, scaling(Vector<F>{2 / size.x, 2 * up / size.y, (start - 1) / size.z})});
}

/// Like `orthographic_matrix`, in perspective. `near` must also be positive, and w is the depth.
template <std::floating_point F>
constexpr std::optional<Matrix4<F>> perspective_matrix(ViewWindow<F> window, Same<F> near, Same<F> far,
                                                       ClipSpace clip) {
    const std::optional<Matrix4<F>> flat = orthographic_matrix(window, near, far, clip);
    if (!flat || !(near > 0)) return std::nullopt;
    // The window's shift now grows with depth, so it moves to the column of z.
    const auto& [x, y, z, shift] = flat->columns;
    const Vector4<F> depth{0 - shift[0], 0 - shift[1], (near_depth<F>(clip) * near - far) / (far - near), -1};
    return Matrix4<F>{{x, y, depth, {0, 0, z[2] * near * far, 0}}};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
