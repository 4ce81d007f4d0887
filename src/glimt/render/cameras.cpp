#include <glimt/base/error.h>
#include <glimt/base/text.h>
#include <glimt/camera/framing.h>
#include <glimt/render/cameras.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

namespace glimt {
namespace {

/// The pixels that a span touches when a side of `before` pixels becomes one of `after`.
void stretch_span(int& start, int& count, int before, int after) {
    const int end = ((start + count) * after + before - 1) / before;
    start = start * after / before;
    count = end - start;
}

void stretch_camera(Camera& camera, std::array<int, 2> before, std::array<int, 2> after) {
    const auto stretch = [&](double& x, double& y) {
        x = x * after[0] / before[0];
        y = y * after[1] / before[1];
    };
    if (camera.viewport) {
        stretch(camera.viewport->x, camera.viewport->y);
        stretch(camera.viewport->width, camera.viewport->height);
    }
    if (auto* calibrated = std::get_if<Calibrated>(&camera.projection)) {
        stretch(calibrated->focal_length.x, calibrated->focal_length.y);
        stretch(calibrated->principal_point.x, calibrated->principal_point.y);
    }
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

void fit_cameras_to_image(Scene& scene) {
    const std::array size{scene.image.width, scene.image.height};
    for (Camera& camera : scene.cameras) {
        if (const auto own = std::exchange(camera.size, std::nullopt); own && own != size)
            stretch_camera(camera, *own, size);
    }
}

void fit_image_to_camera(Scene& scene) {
    if (scene.cameras.empty()) return;
    if (const auto size = cameras_drawn(scene).front().size) {
        std::tie(scene.image.width, scene.image.height) = std::pair(size->front(), size->back());
        return;
    }
    const std::optional<double> aspect = scene.cameras.front().aspect;
    if (!aspect) return;
    ImageSettings& image = scene.image;
    const double longer = max(image.width, image.height);
    const auto side = [&](double share) { return static_cast<int>(clamp(std::round(longer * share), 1.0, longer)); };
    image.width = side(*aspect);
    image.height = side(1 / *aspect);
}

void resize_image(Scene& scene, int width, int height) {
    for (Camera& camera : scene.cameras) {
        if (!camera.size) stretch_camera(camera, {scene.image.width, scene.image.height}, {width, height});
    }
    if (auto& crop = scene.image.crop) {
        stretch_span(crop->x, crop->width, scene.image.width, width);
        stretch_span(crop->y, crop->height, scene.image.height, height);
    }
    scene.image.width = width;
    scene.image.height = height;
}

}  // namespace glimt
