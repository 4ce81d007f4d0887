#include <glimt/io/json/sections.h>

#include <fmt/core.h>

namespace glimt::json {
namespace {

/// The axes of a camera that looks along `forward`, as upright as its "up" allows.
Basis<double> look_along(Vector<double> forward, const Value& camera, const Context& context) {
    const Convention& world = context.world;
    const std::optional<Value> up = camera.find("up");
    // As if it had pitched from rest: the top of a view straight down lies forward.
    const Vector<double> spare_up = dot(forward, world.up) < 0 ? world.forward : -world.forward;
    const Aim<double> aim = look_at({}, as<Point>(forward), up ? up->direction() : world.up, hand_of(world), spare_up);
    if (aim.used_fallback) {
        context.warn({up.value_or(camera).location(), "the camera looks along its up vector, so its roll is undefined",
                      "give an \"up\" that lies across the view"});
    }
    return aim.pose.axes;
}

Frame<double> read_pose(const Value& camera, const Context& context) {
    camera.exclude("rotate", {"target", "up"});
    const Point<double> position = camera.point_or("position", {});
    if (const auto target = camera.find("target")) {
        return {position, look_along(read_aim(*target, position), camera, context)};
    }
    const Basis<double> rest = look_along(context.world.forward, camera, context);
    if (const auto rotate = camera.find("rotate")) return {position, read_rotation(*rotate, context.world) * rest};
    return {position, rest};
}

void read_lens(const Value& value, Camera& camera, const Warn& warn) {
    camera.lens_radius = value.number_or("lens_radius", 0, non_negative);
    if (const auto distance = value.find("focus_distance")) {
        camera.focus_distance = distance->number(positive);
    } else if (const auto target = value.find("target")) {
        camera.focus_distance = dot(as<Point>(target->triple()) - camera.pose.origin, camera.pose.axes.z);
    } else if (camera.lens_radius > 0) {
        warn(
            {value.location(),
             fmt::format("the lens has nothing to focus on, so it is sharp at a distance of {}", camera.focus_distance),
             R"(give a "focus_distance" or a "target")"});
    }
}

void read_depth_range(const Value& value, Range range, Camera& camera) {
    camera.near = value.number_or("near", camera.near, range);
    camera.far = value.number_or("far", camera.far, range);
    if (camera.near < camera.far) return;
    throw Error(value.find("far").value_or(value.find("near").value_or(value)).location(),
                fmt::format(R"("near" ({}) must be less than "far" ({}))", camera.near, camera.far));
}

}  // namespace

Camera read_camera(const Value& camera, const Context& context) {
    camera.not_supported_yet({"yaw", "pitch", "roll"}, R"(aim the camera with "target" or "rotate")");
    camera.not_supported_yet({"K", "R", "t", "distortion"},
                             R"(in place of a calibrated camera, give "fov" and an aim)");
    camera.not_supported_yet({"viewport"});
    const Words common{"name", "type", "position", "target", "up", "rotate", "near", "far"};
    if (camera.type("camera type", {"perspective", "orthographic"}) == "orthographic") {
        camera.allow_keys("an orthographic camera", common, {"height"});
        Camera result{.pose = read_pose(camera, context),
                      .projection = Orthographic{camera.number_or("height", Orthographic{}.height, positive)}};
        read_depth_range(camera, {}, result);
        return result;
    }
    camera.allow_keys("a perspective camera", common, {"fov", "lens_radius", "focus_distance"});
    Camera result{.pose = read_pose(camera, context),
                  .projection = Perspective{camera.number_or("fov", Perspective{}.fov_degrees, {0, 180, true})}};
    read_depth_range(camera, positive, result);
    read_lens(camera, result, context.warn);
    return result;
}

}  // namespace glimt::json
