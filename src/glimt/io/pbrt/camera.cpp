#include <glimt/io/pbrt/camera.h>
#include <glimt/io/pbrt/transforms.h>

namespace glimt::pbrt {
namespace {

/// The part of the screen that the image shows. By default its shorter side runs from -1 to 1.
struct Window {
    double left = 0, right = 0, bottom = 0, top = 0;
    Location location{};
};

std::optional<Window> read_window(Statement& statement) {
    const std::span<const double> edges = statement.parameters.numbers("screenwindow", Type::Float);
    if (edges.empty()) return std::nullopt;
    const Location& at = locate(statement, "screenwindow");
    if (edges.size() != 4 || abs(edges[1] - edges[0]) < positive.low || abs(edges[3] - edges[2]) < positive.low) {
        throw Error(at, "\"float screenwindow\" takes four values that enclose an area: left, right, bottom and top");
    }
    return Window{edges[0], edges[1], edges[2], edges[3], at};
}

double half_height(const std::optional<Window>& window, double aspect, const Warn& warn) {
    if (!window) return max(1.0, 1 / aspect);
    const double half = abs(window->top - window->bottom) / 2;
    const double misfit =
        abs(window->left / aspect + half) + abs(window->right / aspect - half) + abs(window->top - half);
    if (misfit > 2e-3 * half) {
        warn({window->location, "a shifted or stretched screen window is not supported; only its height is used"});
    }
    return half;
}

/// The film may be given after the camera, so this waits until the image's shape is known.
void fit_to_image(Camera& camera, const ImageSettings& image, const std::optional<Window>& window, const Warn& warn) {
    const double half = half_height(window, static_cast<double>(image.width) / image.height, warn);
    if (auto* orthographic = std::get_if<Orthographic>(&camera.projection)) {
        orthographic->height *= half;
    } else if (window) {
        const SinCos<double> angle = sin_cos_degrees(std::get<Perspective>(camera.projection).fov_degrees / 2);
        camera.projection = Perspective{arctan2(angle.sin * half, angle.cos) * 360 / pi<double>};
    }
}

}  // namespace

void set_camera(Draft& draft, Statement& statement, const Frame<double>& placement) {
    Parameters& parameters = statement.parameters;
    const std::string& kind = statement.strings[0];
    if (kind != "perspective" && kind != "orthographic") {
        substitute(draft, statement, kind, {"realistic", "spherical"}, "a perspective camera is used");
    }
    if (!keeps_angles(placement.axes)) {
        draft.backlog.warn(statement.location, "stretching or shearing a camera is not supported; it is only turned");
    }
    const double unit = length(placement.axes.z);  // pbrt measures lenses and screens in camera space.
    const Basis<double> axes = orthonormal(placement.axes);

    Camera camera;
    camera.name = "camera";
    camera.pose = {placement.origin, {axes.x, -axes.y, axes.z}};
    camera.lens_radius = unit * parameters.number("lensradius", 0, not_negative);
    parameters.ignore({"focaldistance"});  // Exporters write anything, often 0, for a pinhole.
    if (camera.lens_radius > 0) {
        // Beyond the limit it is as good as infinite, which older files write as 1e30.
        camera.focus_distance =
            min(unit * parameters.number("focaldistance", 1e6, {positive.low, infinity<double>}), magnitude_limit);
    }
    if (kind == "orthographic") {
        camera.projection = Orthographic{2 * unit};
    } else {
        const double fov = parameters.number("fov", 90, {positive.low, 179.999});
        camera.projection = Perspective{fov, Perspective::Across::ShorterSide};
    }
    parameters.allow("shutteropen", 0);
    parameters.allow("shutterclose", 1);

    draft.backlog.defer([&scene = draft.scene, camera, window = read_window(statement)](const Warn& warn) {
        scene.cameras = {camera};
        fit_to_image(scene.cameras.front(), scene.image, window, warn);
    });
}

}  // namespace glimt::pbrt
