#include <glimt/camera/frustum.h>
#include <glimt/camera/view.h>
#include <glimt/geometry/frustum.h>
#include <glimt/scene/bounding_volume.h>
#include <glimt/scene/part_instance.h>

namespace glimt {
namespace {

std::optional<Matrix4<double>> matrix_for(const Camera& camera, const ViewWindow<double>& window, ClipSpace clip) {
    if (std::holds_alternative<Panorama>(camera.projection)) return std::nullopt;
    return std::holds_alternative<Orthographic>(camera.projection)
               ? orthographic_matrix(window, camera.near, camera.far, clip)
               : perspective_matrix(window, camera.near, camera.far, clip);
}

/// The window that holds what the viewport shows, once its distortion is undone.
ViewWindow<double> window_seen(const View<double>& view) {
    if (view.distortion.model == LensModel::Ideal) return window_of(view);
    constexpr int steps = 32;
    constexpr double least_depth = 1e-6;  // A fisheye can see more than 180 degrees.
    const auto& [x, y, width, height] = view.viewport;
    Box<double> seen;
    for (int row = 0; row <= steps; ++row) {
        for (int column = 0; column <= steps; ++column) {
            const Vector2<double> point{x + width * column / steps, y + height * row / steps};
            const Vector<double> along = to_local(view.start.axes, ray_through(view, point - view.center).direction);
            seen = merge(seen, as<Point>(along / max(along.z, least_depth)));
        }
    }
    return {seen.min.x, seen.max.x, -seen.max.y, -seen.min.y};
}

/// A camera's frustum. It tests each bounding volume in object space, where that fits tightly.
class CameraFrustum {
  public:
    CameraFrustum(const Camera& camera, const ImageSettings& image) : eye_(camera.pose.origin) {
        const ViewWindow<double> window = window_seen(make_view(camera, image));
        const Frame<double> pose{{}, camera.pose.axes};
        to_clip_ = matrix_for(camera, window, clip).value_or(Matrix4<double>{}) * view_matrix(pose);
        for (const double depth : {camera.near, camera.far}) {
            const double size = std::holds_alternative<Orthographic>(camera.projection) ? 1 : depth;
            for (const double x : {window.left, window.right}) {
                for (const double y : {window.bottom, window.top}) {
                    corners_.push_back(to_world(pose, Point<double>{x * size, -y * size, depth}));
                }
            }
        }
    }

    [[nodiscard]] bool may_hold(const BoundingVolume& volume, const Frame<double>& in_world) const {
        const Frame<double> placement{as<Point>(in_world.origin - eye_), in_world.axes};
        const Frustum<double> frustum = to_frustum(to_clip_ * to_matrix(placement), clip);
        if (const auto* box = std::get_if<Box<double>>(&volume)) return may_overlap(frustum, *box);
        if (const auto* sphere = std::get_if<Sphere<double>>(&volume)) return may_overlap(frustum, *sphere);
        const Vector<double> normal = cross(placement.axes.x, placement.axes.y);
        const auto height = [&](Point<double> corner) { return dot(normal, corner - placement.origin); };
        const auto [lowest, highest] = std::ranges::minmax(corners_, {}, height);
        return height(lowest) <= 0 && height(highest) >= 0;
    }

  private:
    static constexpr ClipSpace clip = ClipSpace::OpenGl;

    Point<double> eye_;
    /// The view-projection matrix and the frustum's corners, relative to the eye.
    Matrix4<double> to_clip_;
    std::vector<Point<double>> corners_;
};

}  // namespace

std::optional<Matrix4<double>> projection_matrix(const Camera& camera, const ImageSettings& image, ClipSpace clip) {
    return matrix_for(camera, window_of(make_view(camera, image)), clip);
}

std::vector<std::vector<uint32_t>> objects_in_view(const Scene& scene, const std::vector<Camera>& cameras) {
    const std::vector<BoundingVolume> volumes = bounding_volumes(scene);
    const std::vector<PartInstance> parts = place(scene);
    std::vector<std::vector<uint32_t>> lists;
    for (const Camera& camera : cameras) {
        const CameraFrustum frustum(camera, scene.image);
        const bool sees_all = std::holds_alternative<Panorama>(camera.projection);
        std::vector<uint32_t>& seen = lists.emplace_back();
        for (const PartInstance& part : parts) {
            const bool is_listed = !seen.empty() && seen.back() == part.object;
            if (is_listed) continue;
            if (sees_all || frustum.may_hold(volumes[part.shape], part.placement)) seen.push_back(part.object);
        }
    }
    return lists;
}

}  // namespace glimt
