// `render table.json` draws the table, lifts the ball and draws it again, and asks where the ball is.

#include <glimt/render.h>

#include <iostream>

int main(int count, char** words) try {
    if (count != 2) return 2;
    const auto warn = [](const glimt::Message& message) { std::cerr << to_string(message, "warning") << '\n'; };
    auto scene = glimt::render::Scene::load(words[1], warn);

    const glimt::render::Viewing small{.size = {{160, 120}}};
    const glimt::render::Options options{.viewing = small, .spp = 16, .passes = {"depth"}};
    scene.render(options).save("before.exr");

    scene.move_object("ball", {.origin = {0, 2, 0}});
    scene.move_camera({0, 2, 5}, {0, 2, 0});
    const glimt::render::Image image = scene.render(options);
    image.save("after.png");
    std::cout << "depth in the middle: " << image.pass("depth").at(80, 60) << '\n';

    const std::array<glimt::Vector2<double>, 1> middle{{{80, 60}}};
    if (const auto hit = scene.pick(middle, small).front()) {
        std::cout << scene.objects()[hit->object] << " at a distance of " << hit->t << '\n';
    }
    return 0;
} catch (const glimt::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
