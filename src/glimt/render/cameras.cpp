#include <glimt/base/error.h>
#include <glimt/base/text.h>
#include <glimt/camera/framing.h>
#include <glimt/render/cameras.h>

namespace glimt {
namespace {

/// The pixels that a span touches when a side of `before` pixels becomes one of `after`.
void stretch_span(int& start, int& count, int before, int after) {
    const int end = ((start + count) * after + before - 1) / before;
    start = start * after / before;
    count = end - start;
}

}  // namespace

std::vector<Camera> cameras_of(const Scene& scene) {
    if (!scene.cameras.empty()) return scene.cameras;
    return {frame_automatically(scene)};
}

std::vector<Camera> cameras_drawn(const Scene& scene) {
    std::vector<Camera> cameras = scene.cameras;
    std::erase_if(cameras, [](const Camera& camera) { return !camera.viewport; });
    if (cameras.empty()) cameras.push_back(cameras_of(scene).front());
    return cameras;
}

void choose_camera(Scene& scene, std::string_view name) {
    std::vector<std::string> names;
    for (const Camera& camera : cameras_of(scene)) {
        if (names.emplace_back(camera.name) != name) continue;
        scene.cameras = {camera};
        return;
    }
    throw Error({}, "unknown camera " + quote(name),
                "did you mean " + quote(nearest_word(name, names).value_or("")) + "?");
}

void resize_image(Scene& scene, int width, int height) {
    const auto stretch = [&](double& x, double& y) {
        x = x * width / scene.image.width;
        y = y * height / scene.image.height;
    };
    for (Camera& camera : scene.cameras) {
        if (camera.viewport) {
            stretch(camera.viewport->x, camera.viewport->y);
            stretch(camera.viewport->width, camera.viewport->height);
        }
        if (auto* calibrated = std::get_if<Calibrated>(&camera.projection)) {
            stretch(calibrated->focal_length.x, calibrated->focal_length.y);
            stretch(calibrated->principal_point.x, calibrated->principal_point.y);
        }
    }
    if (auto& crop = scene.image.crop) {
        stretch_span(crop->x, crop->width, scene.image.width, width);
        stretch_span(crop->y, crop->height, scene.image.height, height);
    }
    scene.image.width = width;
    scene.image.height = height;
}

}  // namespace glimt
