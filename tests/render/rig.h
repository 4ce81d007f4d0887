#pragma once

#include <glimt/film/resolve.h>
#include <glimt/io/json/json.h>
#include <glimt/render/accumulation.h>

#include <gtest/gtest.h>

namespace glimt::test {

/// From the members of a scene file's object.
inline Scene scene_from(const std::string& members) {
    return parse_scene("{" + members + "}", "scene.json",
                       [](const Message& message) { ADD_FAILURE() << message.cause; });
}

/// A ball on a floor under a sky and a lamp, from above. The floor has that role.
inline Scene ball_on_floor(int side, const std::string& role = "visible") {
    Scene scene = scene_from(R"(
        "camera": {"type": "orthographic", "position": [0, 0, 9], "target": [0, 0, 0], "height": 20},
        "lights": [{"type": "environment"}, {"type": "point", "position": [0, 0, -1]}],
        "objects": [{"shape": "sphere", "translate": [0, 0, 1]}, {"shape": "plane", "role": ")" +
                             role + R"("}])");
    scene.image.width = scene.image.height = side;
    return scene;
}

inline std::vector<float> pixels_of(const Accumulation& accumulation) {
    return floats_of(resolve_color(accumulation.film, accumulation.samples));
}

/// Says yes from its call of that number on.
inline Cancellation cancel_at(int call) {
    return [calls = std::make_shared<int>(0), call] { return ++*calls >= call; };
}

}  // namespace glimt::test
