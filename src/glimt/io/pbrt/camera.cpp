#include <glimt/io/pbrt/camera.h>
#include <glimt/io/pbrt/kinds.h>
#include <glimt/io/pbrt/lens.h>
#include <glimt/io/pbrt/transforms.h>

namespace glimt::pbrt {
namespace {

ViewWindow<double> screen_for(double aspect) {
    const double x = max(aspect, 1.0), y = max(1 / aspect, 1.0);
    return {-x, x, -y, y};
}

std::optional<ViewWindow<double>> read_window(Statement& statement) {
    const double aspect = statement.parameters.number("frameaspectratio", 0, {1e-9, 1e9});
    const std::span<const double> edges = statement.parameters.numbers("screenwindow", Type::Float);
    if (edges.empty()) return aspect > 0 ? std::optional(screen_for(aspect)) : std::nullopt;
    if (edges.size() != 4 || abs(edges[1] - edges[0]) < positive.low || abs(edges[3] - edges[2]) < positive.low) {
        throw Error(locate(statement, "screenwindow"),
                    "\"float screenwindow\" takes four values that enclose an area: left, right, bottom and top");
    }
    return ViewWindow<double>{edges[0], edges[1], edges[2], edges[3]};
}

void read_shutter(Statement& statement, CameraDraft& result) {
    result.opening = statement.parameters.number("shutteropen", 0);
    result.exposure = result.shutter = statement.parameters.number("shutterclose", 1) - result.opening;
    if (result.shutter > 0) return;
    throw Error(locate(statement, "shutterclose"), "the shutter never opens, so the picture would be black",
                R"(make "shutterclose" greater than "shutteropen")");
}

/// For "perspective" and "orthographic". `units` are the lengths of camera space's axes, in which pbrt measures.
void read_projective(Statement& statement, Vector<double> units, CameraDraft& result) {
    Parameters& parameters = statement.parameters;
    Camera& camera = result.camera;
    result.window = read_window(statement);
    result.needs_window = units.x != units.z || units.y != units.z;
    camera.lens_radius = units.x * parameters.number("lensradius", 0, not_negative);
    parameters.ignore({"focaldistance"});  // Exporters write anything, often 0, for a pinhole.
    if (camera.lens_radius > 0) {
        // Beyond the limit it is as good as infinite, which older files write as 1e30.
        camera.focus_distance =
            min(units.z * parameters.number("focaldistance", 1e6, {positive.low, infinity<double>}), magnitude_limit);
    }

    result.screen_unit = {units.x, units.y};
    if (statement.strings[0] == "perspective") {
        const double fov = parameters.number("fov", 90, {positive.low, 179.999});
        const SinCos<double> half = sin_cos_degrees(fov / 2);
        camera.projection = Perspective{fov, Across::ShorterSide};
        result.screen_unit = result.screen_unit * (half.sin / half.cos / units.z);
    } else if (camera.lens_radius > 0) {
        // pbrt's lens is centred on the axis for all pixels, which amounts to a perspective view of the plane of focus.
        result.screen_unit = result.screen_unit * (1 / camera.focus_distance);
        result.needs_window = true;
    } else {
        camera.projection = Orthographic{};
        result.needs_window = true;
    }
}

/// pbrt has camera space's -x in the middle of an equirectangular image, and its y in that of an equal-area one.
void read_spherical(Statement& statement, Camera& camera) {
    const auto [right, down, forward] = camera.pose.axes;
    if (statement.parameters.choice("mapping", "mapping", {"equalarea", "equirectangular"}) == "equalarea") {
        camera.projection = Panorama{Panorama::Mapping::EqualArea};
        camera.pose.axes = {right, forward, -down};
    } else {
        camera.projection = Panorama{Panorama::Mapping::Equirectangular};
        camera.pose.axes = {-forward, down, -right};
    }
    statement.parameters.ignore({"lensradius", "focaldistance", "frameaspectratio", "screenwindow"});  // As pbrt does.
}

void read_realistic(Draft& draft, Statement& statement, double unit, CameraDraft& result) {
    const double focus = min(statement.parameters.number("focusdistance", 10, {positive.low, infinity<double>}), 1e9);
    const std::optional<ThinLens> lens = read_lens_system(draft, statement);
    substitute(draft, statement, "realistic",
               lens ? "a thin lens of its focal length and aperture is used"
                    : "without a lens that forms an image, a pinhole of 50 mm is used");
    result.film_distance = 0.05;
    if (!lens) return;
    const double distance = max(focus - lens->focal_length, 2 * lens->focal_length);  // pbrt's is from the film.
    result.film_distance = 1 / (1 / lens->focal_length - 1 / distance);
    result.camera.lens_radius = unit * lens->radius;
    result.camera.focus_distance = unit * distance;
    result.exposure *= pi<double> * square(lens->radius / *result.film_distance);  // The film measures irradiance.
}

/// Fits the camera to a screen window, at unit depth unless it is orthographic. A reversed window mirrors the image.
void show_window(Camera& camera, ViewWindow<double> window, const ImageSettings& image) {
    Basis<double>& axes = camera.pose.axes;
    auto& [left, right, bottom, top] = window;
    if (left > right) std::tie(axes.x, left, right) = std::tuple(-axes.x, -left, -right);
    if (bottom > top) std::tie(axes.y, bottom, top) = std::tuple(-axes.y, -bottom, -top);
    if (std::holds_alternative<Orthographic>(camera.projection)) {
        camera.pose.origin = camera.pose.origin + (axes.x * (left + right) - axes.y * (bottom + top)) / 2;
        camera.projection = Orthographic{top - bottom, right - left};
    } else {
        const Vector2<double> focal_length{image.width / (right - left), image.height / (top - bottom)};
        camera.projection = Calibrated{focal_length, {-left * focal_length.x, top * focal_length.y}};
    }
}

Camera fit_to_film(const CameraDraft& source, const Draft& draft) {
    const ImageSettings& image = draft.scene.image;
    const double aspect = static_cast<double>(image.width) / image.height;
    Camera camera = source.camera;
    if (source.film_distance) {
        const double half_height = draft.film_diagonal / 2 / sqrt(1 + square(aspect));
        camera.projection = Perspective{arctan2(half_height, *source.film_distance) * 360 / pi<double>};
    } else if (source.window || source.needs_window) {
        const auto [left, right, bottom, top] = source.window.value_or(screen_for(aspect));
        const auto [x, y] = source.screen_unit;
        show_window(camera, {left * x, right * x, bottom * y, top * y}, image);
        // Square pixels stay square when the image size is overridden.
        if (std::holds_alternative<Orthographic>(camera.projection) && !source.window && x == y) {
            camera.projection = Orthographic{.height = 2 * y, .across = Across::ShorterSide};
        }
    }
    return camera;
}

}  // namespace

CameraDraft read_camera(Draft& draft, Statement& statement, const Frame<double>& placement) {
    const Basis<double>& given = placement.axes;
    const Basis<double> axes = orthonormal(given);
    const double unit = length(given.z);
    const Vector<double> units =
        keeps_angles(given) ? Vector<double>{unit, unit, unit} : Vector<double>{length(given.x), length(given.y), unit};
    const std::string& kind = statement.strings[0];
    const bool has_screen = kind == "perspective" || kind == "orthographic";
    if (!keeps_angles(has_screen ? Basis<double>{given.x / units.x, given.y / units.y, given.z / units.z} : given)) {
        draft.tasks.warn(statement.location, "deforming a camera in this way is not supported; it is only turned");
    }

    CameraDraft result{.camera = {.name = "camera", .pose = {placement.origin, {axes.x, -axes.y, axes.z}}}};
    read_shutter(statement, result);
    if (has_screen) {
        read_projective(statement, units, result);
    } else if (kind == "spherical") {
        read_spherical(statement, result.camera);
    } else if (kind == "realistic") {
        read_realistic(draft, statement, unit, result);
    } else {
        throw unknown_kind(statement, kind);
    }
    return result;
}

void add_camera(Draft& draft, const CameraDraft& source, const Transforms& placement) {
    draft.scene.cameras = {fit_to_film(source, draft)};
    Camera& camera = draft.scene.cameras.front();
    if (const TransformChain chain = chain_between(draft, placement, {}); !chain.empty()) {
        camera.chain = chain * TransformChain{checked_inverse(placement.start, {}) * camera.pose};
    }
    ImageSettings& image = draft.scene.image;
    image.time = source.opening;
    image.shutter = source.shutter;
    image.sensitivity =
        static_cast<float>(clamp(image.sensitivity * source.exposure, 1 / magnitude_limit, magnitude_limit));
    image.sample_limit /= image.sensitivity;  // pbrt clamps samples after the exposure.
}

}  // namespace glimt::pbrt
