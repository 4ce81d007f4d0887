#include <glimt/base/json.h>
#include <glimt/camera/view.h>
#include <glimt/render/cameras.h>
#include <glimt/render/notes.h>
#include <glimt/render/request.h>

namespace glimt {
namespace {

/// From the world to OpenCV's camera axes.
Matrix4<double> extrinsics_of(const View<double>& view) {
    const Basis<double> turn = transpose(view.start.axes);
    return to_matrix(Frame<double>{as<Point>(-to_world(turn, as<Vector>(view.start.origin))), turn});
}

/// From camera space to the image points of a region, before any distortion.
Matrix4<double> intrinsics_of(const View<double>& view, const Region& region) {
    const double fx = 1 / view.pixel_size.x, fy = 1 / view.pixel_size.y;
    const double cx = view.center.x - region.x, cy = view.center.y - region.y;
    if (view.is_orthographic) return from_rows<double>({fx, 0, 0, cx, 0, fy, 0, cy, 0, 0, 1, 0, 0, 0, 0, 1});
    return from_rows<double>({fx, view.skew * fx, cx, 0, 0, fy, cy, 0, 0, 0, 1, 0, 0, 0, 1, 0});
}

Json three_rows(const Matrix4<double>& matrix) {
    Json rows;
    for (size_t i = 0; i < 3; ++i) {
        rows.push_back({matrix.columns[0][i] + 0.0, matrix.columns[1][i] + 0.0, matrix.columns[2][i] + 0.0});
    }
    return rows;
}

Json describe_view(const std::string& name, const View<double>& view, const Region& region) {
    const Matrix4<double> pose = extrinsics_of(view);
    const auto [x, y, z, w] = pose.columns[3];
    const auto [left, top, width, height] = view.viewport;
    Json json{{"name", name},
              {"viewport", {left - region.x, top - region.y, width, height}},
              {"R", three_rows(pose)},
              {"t", {x + 0.0, y + 0.0, z + 0.0}}};
    if (view.is_panorama || view.is_orthographic) return json;
    Matrix4<double> lens = intrinsics_of(view, region);
    for (size_t i = 0; i < 2; ++i) lens.columns[2][i] -= 0.5;  // OpenCV has pixel centres on whole numbers.
    json["K"] = three_rows(lens);
    if (view.distortion.model == LensModel::Fisheye) json["type"] = "fisheye";
    if (view.distortion.model != LensModel::Ideal) json["distortion"] = coefficients_of(view.distortion);
    return json;
}

/// The JSON map from ids to object names. Objects that share an id take the first one's name.
std::string names_of_ids(const Scene& scene) {
    std::map<uint32_t, std::string_view> names;
    for (uint32_t i = 0; i < own_object_count(scene); ++i) {
        names.emplace(id_of(scene, i), scene.objects[i].name);
    }
    Json::object_t members;
    for (const auto& [id, name] : names) members.emplace_back(std::to_string(id), name);  // `emplace` would search.
    return to_text(members);
}

}  // namespace

void add_notes(Picture& picture, const Scene& scene, int samples, bool with_ids) {
    const Region region = region_of(scene.image), frame{0, 0, scene.image.width, scene.image.height};
    const std::vector<Camera> drawn = cameras_drawn(scene);
    Json cameras;
    for (const Camera& camera : drawn)
        cameras.push_back(describe_view(camera.name, make_view(camera, scene.image), region));
    picture.notes["glimt/cameras"] = to_text(cameras);
    picture.notes["glimt/samples"] = std::to_string(samples);
    if (region != frame) note_crop(picture, {region.x, region.y, frame.width, frame.height});
    if (scene.image.time) picture.notes["glimt/time"] = to_text(*scene.image.time);
    if (scene.light_follows_camera) picture.notes["glimt/light"] = R"("follows the camera")";
    if (with_ids) picture.notes["glimt/ids"] = names_of_ids(scene);

    // OpenEXR's standard matrices: camera space has y up and z forward, and NDC runs from 0 to 1 over the display
    // window, from its top left.
    const View<double> view = make_view(drawn.front(), scene.image);
    const auto stretch = [](double x, double y) { return to_matrix(Frame<double>{{}, scaling<double>({x, y, 1})}); };
    picture.matrices["worldToCamera"] = stretch(1, -1) * extrinsics_of(view);
    if (view.is_panorama || view.distortion.model != LensModel::Ideal) return;
    picture.matrices["worldToNDC"] =
        stretch(1.0 / frame.width, 1.0 / frame.height) * intrinsics_of(view, frame) * extrinsics_of(view);
}

}  // namespace glimt
