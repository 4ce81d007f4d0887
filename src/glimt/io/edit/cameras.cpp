#include <glimt/io/edit/editor.h>
#include <glimt/io/edit/reading.h>

namespace glimt::json {

void Editor::set_camera(Scene& scene, const Document& camera, const Warn& warn) {
    read_into(scene, warn, [&](Context& context) {
        const Value value(camera);
        std::vector<Camera>& cameras = context.builder.scene.cameras;
        Camera made = read_camera(value, context);
        made.name = value.text_or("name", cameras.empty() ? "camera1" : cameras.front().name);
        const auto old = std::ranges::find(cameras, made.name, &Camera::name);
        (old != cameras.end() ? *old : cameras.emplace_back()) = std::move(made);
    });
}

void Editor::move_camera(Scene& scene, const Document& pose, const Warn& warn) {
    const Words aims{"target", "up", "rotate", "yaw", "pitch", "roll", "R"};
    const Value given(pose);
    given.allow_keys("a camera's pose", aims, {"name", "position", "t"});
    const std::string name = given.text_or("name", scene.cameras.front().name);
    const auto found = std::ranges::find(scene.cameras, name, &Camera::name);
    if (found == scene.cameras.end()) throw unknown_name(given.location(), "camera", name, scene.cameras);

    Camera& camera = *found;
    Document whole = pose;
    if (!given.has_any({"position", "t"})) {
        const auto [x, y, z] = camera.pose.origin;
        std::get<std::vector<Member>>(whole.root.data).push_back({"position", 0, {std::vector<Node>{{x}, {y}, {z}}}});
    }
    Camera moved;
    read_into(scene, warn, [&](Context& context) { moved = read_camera(Value(whole), context); });
    if (!given.has_any(aims)) {
        moved.pose.axes = camera.pose.axes;
    } else if (!given.find("R") && mirrors(moved.pose.axes) != mirrors(camera.pose.axes)) {
        moved.pose.axes.x = -moved.pose.axes.x;  // A pbrt camera may be of either handedness.
    }
    camera.pose = moved.pose;
    camera.target = moved.target;
    camera.chain.clear();
    if (camera.lens_radius == 0) camera.focus_distance = moved.focus_distance;
}

}  // namespace glimt::json
