#include <glimt/light/sky.h>
#include <glimt/math/frame.h>
#include <glimt/sampling/sphere_map.h>
#include <glimt/studio/looks.h>
#include <glimt/texture/image_view.h>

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

constexpr std::array dramatic_boxes{
    SoftBox{.azimuth = -68, .elevation = 38, .half_size = {0.22, 0.3}, .radiance = 17},   // Key light.
    SoftBox{.azimuth = 128, .elevation = 18, .half_size = {0.07, 0.55}, .radiance = 22},  // Rim lights.
    SoftBox{.azimuth = -150, .elevation = 35, .half_size = {0.06, 0.4}, .radiance = 10},
    SoftBox{.azimuth = 40, .elevation = 15, .half_size = {0.5, 0.5}, .radiance = 0.18},  // Fill light.
};

/// A soft box's radiance along `w`, in axes whose z points at the box. It is brightest in the middle.
double soft_box_radiance(const SoftBox& box, Vector<double> w) {
    constexpr double edge = 0.04;
    if (w.z <= 0) return 0;
    const auto profile = [&](double across, double half) {
        const double x = abs(across / w.z);
        return smoothstep(half + edge, half - edge, x) * mix(1.0, 0.7, smoothstep(0, half, x));
    };
    return box.radiance * profile(w.x, box.half_size.x) * profile(w.y, box.half_size.y);
}

/// The room's radiance. Dim walls let metal show its form. There is a backdrop behind the model for glass to refract, a
/// pale card behind the camera for mirrors to reflect, and a floor.
double room_radiance(Vector<double> w) {
    const auto panel = [&](double towards) { return smoothstep(0.3, 0.9, towards) * smoothstep(0.7, 0.1, w.y); };
    const double walls = mix(0.13, 0.2, smoothstep(0, 0.8, w.y)) + 0.55 * panel(-w.z) + 0.2 * panel(w.z);
    return mix(0.68, walls, smoothstep(-0.1, 0.05, w.y));
}

Basis<double> axes_towards(double azimuth, double elevation) {
    return rotation_degrees<double>({0, 1, 0}, azimuth) * rotation_degrees<double>({1, 0, 0}, -elevation);
}

/// `radiance_along` gives a direction's channels.
std::shared_ptr<const Image> tabulate_map(int channels, auto radiance_along) {
    constexpr int width = 512, height = 256;
    std::vector<float> values;
    for (int row = 0; row < height; ++row) {
        for (int column = 0; column < width; ++column) {
            const Vector2<double> point{(column + 0.5) / width, (row + 0.5) / height};
            for (const double value : radiance_along(latitude_longitude_direction(point)))
                values.push_back(static_cast<float>(value));
        }
    }
    return std::make_shared<const Image>(width, height, channels, std::move(values));
}

/// `room_share` scales the room's own light.
std::shared_ptr<const Image> soft_box_map(std::span<const SoftBox> boxes, double room_share) {
    std::vector<Basis<double>> axes;
    for (const SoftBox& box : boxes) axes.push_back(axes_towards(box.azimuth, box.elevation));
    return tabulate_map(1, [&](Vector<double> w) {
        double sum = room_share * room_radiance(w);
        for (size_t i = 0; i < boxes.size(); ++i) sum += soft_box_radiance(boxes[i], to_local(axes[i], w));
        return std::array{sum};
    });
}

/// A clear afternoon, with the sun a few degrees wide, balanced so that level ground is neutral.
std::shared_ptr<const Image> outdoor_map() {
    constexpr double azimuth = -55, elevation = 42, sun_radians = 0.02;
    const EnvironmentLight sky = physical_sky(elevation, 0.25);
    const ImageView map = view_of({.image = sky.map});
    const Basis<double> turn = axes_towards(azimuth + 180, 0), at_sun = axes_towards(azimuth, elevation);
    const Rgb<double> sun = cast<double>(sky.sun.value_or(SunLight{}).irradiance),
                      ground = cast<double>(nearest_texel(map, {0.5f, 0.9f}));
    const Rgb<double> gain = grey(0.2 * 0.95) / ground;  // The ground's albedo, and what a white one would show.
    return tabulate_map(3, [&](Vector<double> w) {
        const Vector2<double> point = latitude_longitude_point(to_local(turn, w));
        const double spread = 2 * square(sun_radians),
                     share = exponential(-length_squared(w - at_sun.z) / spread) / (pi<double> * spread);
        const Rgb<double> seen =
            cast<double>(nearest_texel(map, {static_cast<float>(point.x), static_cast<float>(point.y)}));
        const auto [r, g, b] = (seen * (w.y < 0 ? 2.0 : 1.0) + sun * share) * gain;
        return std::array{r, g, b};
    });
}

}  // namespace

std::shared_ptr<const Image> map_of_look(StudioLook look) {
    if (look == StudioLook::Dramatic) {
        static const auto map = soft_box_map(dramatic_boxes, 0.1);
        return map;
    }
    if (look == StudioLook::Outdoor) {
        static const auto map = outdoor_map();
        return map;
    }
    static const auto map = soft_box_map(soft_boxes, 1);
    return map;
}

}  // namespace glimt
