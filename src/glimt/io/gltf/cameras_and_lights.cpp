#include <glimt/base/text.h>
#include <glimt/io/gltf/cameras_and_lights.h>
#include <glimt/math/angle.h>

#include <numbers>

namespace glimt::gltf {
namespace {

/// Cameras and lights face their node's -z.
Vector<double> forward_of(const Frame<double>& placement) {
    return -direction_of(placement.axes.z, orthonormalize(placement.axes).z);
}

void read_projection(const Field& description, Camera& camera) {
    const Field type = description["type"], lens = description[type.text()];
    double aspect = 0;
    if (type.text() == "perspective") {
        const double degrees = to_degrees(lens["yfov"].number());
        if (degrees <= 0 || degrees >= 180) lens["yfov"].fail("must be above 0 and below pi", "give it in radians");
        camera.projection = Perspective{.fov_degrees = degrees};
        aspect = lens["aspectRatio"].number_or(0);
    } else if (type.text() == "orthographic") {
        if (lens["ymag"].number() == 0) lens["ymag"].fail("must not be zero");
        camera.projection = Orthographic{.height = 2 * abs(lens["ymag"].number())};
        aspect = abs(lens["xmag"].number_or(0) / lens["ymag"].number());
    } else {
        type.fail("is " + quote(type.text()) + R"(, not "perspective" or "orthographic")");
    }
    if (aspect > 0) camera.aspect = aspect;
    if (const double near = lens["znear"].number_or(0); near > 0) camera.near = camera.near_clip = near;
    const double far = lens["zfar"].number_or(0);
    camera.far = far > camera.near ? far : magnitude_limit;
}

}  // namespace

std::string name_of(const Field& node, const Field& held) {
    const std::string name = node["name"].text_or("");
    return name.empty() ? held["name"].text_or("") : name;
}

std::optional<Camera> read_camera(const Field& node, const Frame<double>& placement, const Channels& channels) {
    if (!node["camera"]) return std::nullopt;
    const Field description = node["camera"].item_of("cameras");
    const Basis<double> view = look_at({}, as<Point>(forward_of(placement)), placement.axes.y).pose.axes;
    Camera camera{.name = name_of(node, description), .pose = {placement.origin, view}};
    read_projection(description, camera);
    camera.fov_track = channels.of("/cameras", node["camera"].whole(), "perspective/yfov");
    for (double& angle : camera.fov_track.values) angle = to_degrees(angle);
    return camera;
}

std::optional<Light> read_light(const Field& node, const Frame<double>& placement, const Channels& channels) {
    constexpr std::string_view extension = "KHR_lights_punctual";
    constexpr double right_angle = std::numbers::pi / 2;
    const Field reference = node.extension(extension)["light"];
    if (!reference) return std::nullopt;
    const Field description = reference.item_of(node.root().extension(extension)["lights"]), type = description["type"];
    constexpr std::string_view list = "/extensions/KHR_lights_punctual/lights";
    const ColorTrack track{
        channels.of(list, reference.whole(), "color"), channels.of(list, reference.whole(), "intensity"),
        description["color"].color_or(1, magnitude_limit), description["intensity"].clamped_or(1, 0, magnitude_limit)};
    const Rgb<float> amount = track.rest_color * static_cast<float>(track.rest_factor);
    double range = description["range"].clamped_or(0, 0, infinity<double>);
    if (range == 0) range = infinity<double>;

    Light light{.name = name_of(node, description), .amount = track};
    if (type.text() == "directional") {
        light.source = SunLight{.direction = forward_of(placement), .irradiance = amount};
    } else if (type.text() == "point") {
        light.source = PointLight{.position = placement.origin, .intensity = amount, .range = range};
    } else if (type.text() == "spot") {
        const double outer = description["spot"]["outerConeAngle"].clamped_or(right_angle / 2, 0, right_angle);
        const double inner = description["spot"]["innerConeAngle"].clamped_or(0, 0, outer);
        light.source = SpotLight{.position = placement.origin,
                                 .direction = forward_of(placement),
                                 .intensity = amount,
                                 .inner_degrees = to_degrees(inner),
                                 .outer_degrees = to_degrees(outer),
                                 .falloff = SpotLight::Falloff::Squared,
                                 .range = range};
    } else {
        type.fail("is " + quote(type.text()) + R"(, not "directional", "point" or "spot")");
    }
    return light;
}

}  // namespace glimt::gltf
