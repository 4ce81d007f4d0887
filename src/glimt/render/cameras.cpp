#include <glimt/base/error.h>
#include <glimt/base/text.h>
#include <glimt/camera/framing.h>
#include <glimt/render/cameras.h>

#include <algorithm>
#include <cmath>
#include <iterator>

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
    std::vector<Camera> cameras;
    std::ranges::copy_if(scene.cameras, std::back_inserter(cameras),
                         [](const Camera& camera) { return camera.viewport.has_value(); });
    if (cameras.empty()) cameras.push_back(scene.cameras.empty() ? frame_automatically(scene) : scene.cameras.front());
    return cameras;
}

size_t find_camera(std::span<const Camera> cameras, std::string_view name) {
    const auto named = std::ranges::find(cameras, name, &Camera::name);
    if (named != cameras.end()) return static_cast<size_t>(named - cameras.begin());
    std::vector<std::string> names;
    for (size_t i = 0; i < cameras.size(); ++i) {
        if (name == std::to_string(i)) return i;
        names.push_back(cameras[i].name);
    }
    throw Error({}, "unknown camera " + quote(name), suggest(name, names));
}

void choose_camera(Scene& scene, std::string_view name) {
    if (scene.cameras.empty()) scene.cameras = cameras_of(scene);
    scene.cameras = {scene.cameras[find_camera(scene.cameras, name)]};
}

void fit_image_to_camera(Scene& scene) {
    if (scene.cameras.empty()) return;
    const std::optional<double> aspect = scene.cameras.front().aspect;
    if (!aspect) return;
    ImageSettings& image = scene.image;
    const double longer = max(image.width, image.height);
    const auto side = [&](double share) { return static_cast<int>(clamp(std::round(longer * share), 1.0, longer)); };
    image.width = side(*aspect);
    image.height = side(1 / *aspect);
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
