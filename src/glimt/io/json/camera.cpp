#include <glimt/io/json/sections.h>
#include <glimt/math/yaw_pitch_roll.h>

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
    camera.exclude("t", {"position", "target", "up", "rotate", "yaw", "pitch", "roll"});
    camera.exclude("R", {"target", "up", "rotate", "yaw", "pitch", "roll"});
    camera.exclude("rotate", {"target", "up", "yaw", "pitch", "roll"});
    for (const char* key : {"target", "up"}) camera.exclude(key, {"yaw", "pitch", "roll"});
    if (camera.find("R") || camera.find("t")) return read_extrinsics(camera, context.world);

    const Point<double> position = camera.point_or("position", {});
    if (const auto target = camera.find("target")) {
        return {position, look_along(read_aim(*target, position), camera, context)};
    }
    const Basis<double> rest = look_along(context.world.forward, camera, context);
    if (const auto rotate = camera.find("rotate")) return {position, read_rotation(*rotate, context.world) * rest};
    const YawPitchRoll<double> angles{camera.number_or("yaw", 0), camera.number_or("pitch", 0),
                                      camera.number_or("roll", 0)};
    return {position, to_basis(angles, context.world) * rest};
}

Viewport<double> read_viewport(const Value& value, const Context& context) {
    const std::vector<Value> v = value.items(4);
    const Viewport<double> viewport{v[0].number(), v[1].number(), v[2].number(), v[3].number()};
    const auto& [x, y, width, height] = viewport;
    if (width < 1 || height < 1) value.fail("must be [x, y, width, height] in pixels, and at least one pixel each way");
    const ImageSettings& image = context.builder.scene.image;
    if (x < 0 || y < 0 || x + width > image.width || y + height > image.height) {
        context.warn({value.location(),
                      fmt::format("the viewport reaches outside the image of {} x {}", image.width, image.height),
                      R"(give the "image" the "width" and "height" that the viewports were laid out for)"});
    }
    return viewport;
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
    const Words common{"name",  "type", "position", "target", "up",   "rotate", "yaw",
                       "pitch", "roll", "R",        "t",      "near", "far",    "viewport"};
    const std::string type = camera.type("camera type", {"perspective", "orthographic", "fisheye", "panorama"});
    if (type == "orthographic") {
        camera.allow_keys("an orthographic camera", common, {"height"});
    } else if (type == "fisheye") {
        camera.allow_keys("a fisheye camera", common, {"K", "distortion"});
    } else if (type == "panorama") {
        camera.allow_keys("a panorama", common, {"mapping"});
    } else {
        camera.allow_keys("a perspective camera", common, {"fov", "K", "distortion", "lens_radius", "focus_distance"});
    }
    camera.exclude("K", {"fov"});

    Camera result{.pose = read_pose(camera, context)};
    if (const auto viewport = camera.find("viewport")) result.viewport = read_viewport(*viewport, context);
    if (type == "orthographic") {
        result.projection = Orthographic{camera.number_or("height", Orthographic{}.height, positive)};
    } else if (type == "panorama") {
        result.projection = Panorama{camera.choice_of<Panorama::Mapping>("mapping", {"equirectangular", "equal_area"})};
    } else if (type == "fisheye" || camera.find("K") || camera.find("distortion")) {
        const Viewport<double> frame = viewport_of(result, context.builder.scene.image);
        result.projection = read_intrinsics(camera, type == "fisheye", frame, context);
    } else {
        result.projection = Perspective{camera.number_or("fov", Perspective{}.fov_degrees, {0, 180, true})};
    }
    read_depth_range(camera, type == "orthographic" ? Range{} : positive, result);
    if (type == "perspective") read_lens(camera, result, context.warn);
    return result;
}

}  // namespace glimt::json
