#include <glimt/math/frame.h>
#include <glimt/sampling/sphere_map.h>
#include <glimt/studio/soft_boxes.h>

#include <array>

namespace glimt {
namespace {

struct SoftBox {
    /// In degrees: round from the camera towards its right, and above the horizon.
    double azimuth, elevation;
    /// Half its width and height, at a distance of 1.
    Vector2<double> half_size;
    double radiance;
};

constexpr std::array soft_boxes{
    SoftBox{.azimuth = -45, .elevation = 50, .half_size = {0.47, 0.4}, .radiance = 5.3},  // Key light.
    SoftBox{.azimuth = 78, .elevation = 22, .half_size = {0.2, 0.5}, .radiance = 1.5},    // Fill light.
    SoftBox{.azimuth = 165, .elevation = 72, .half_size = {0.7, 0.3}, .radiance = 1.5},   // Top light.
};

double smooth_ramp(double from, double to, double x) {
    const double t = clamp((x - from) / (to - from), 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

/// A soft box's radiance along `w`, in axes whose z points at the box. It is brightest in the middle.
double soft_box_radiance(const SoftBox& box, Vector<double> w) {
    constexpr double edge = 0.04;
    if (w.z <= 0) return 0;
    const auto profile = [&](double across, double half) {
        const double x = abs(across / w.z);
        return smooth_ramp(half + edge, half - edge, x) * mix(1.0, 0.7, smooth_ramp(0, half, x));
    };
    return box.radiance * profile(w.x, box.half_size.x) * profile(w.y, box.half_size.y);
}

/// The room's radiance. Dim walls let metal show its form. There is a backdrop behind the model for glass to refract, a
/// pale card behind the camera for mirrors to reflect, and a floor.
double room_radiance(Vector<double> w) {
    const auto panel = [&](double towards) { return smooth_ramp(0.3, 0.9, towards) * smooth_ramp(0.7, 0.1, w.y); };
    const double walls = mix(0.13, 0.2, smooth_ramp(0, 0.8, w.y)) + 0.55 * panel(-w.z) + 0.2 * panel(w.z);
    return mix(0.68, walls, smooth_ramp(-0.1, 0.05, w.y));
}

}  // namespace

Image soft_box_map() {
    constexpr int width = 512, height = 256;
    std::vector<Vector<double>> directions;
    std::vector<float> values;
    for (int row = 0; row < height; ++row) {
        for (int column = 0; column < width; ++column) {
            const Vector2<double> point{(column + 0.5) / width, (row + 0.5) / height};
            values.push_back(
                static_cast<float>(room_radiance(directions.emplace_back(latitude_longitude_direction(point)))));
        }
    }
    for (const SoftBox& box : soft_boxes) {
        const Basis<double> axes =
            rotation_degrees<double>({0, 1, 0}, box.azimuth) * rotation_degrees<double>({1, 0, 0}, -box.elevation);
        for (size_t i = 0; i < values.size(); ++i) {
            values[i] += static_cast<float>(soft_box_radiance(box, to_local(axes, directions[i])));
        }
    }
    return {width, height, 1, std::move(values)};
}

}  // namespace glimt
