// A camera's numbers as OpenCV gives them.

#include <glimt/io/json/sections.h>
#include <glimt/math/angle.h>

#include <fmt/core.h>

namespace glimt::json {
namespace {

/// A list of numbers, or one row or column of them, as NumPy writes OpenCV's arrays.
std::vector<double> read_flat(const Value& list) {
    std::vector<double> numbers;
    for (const Value& item : list.items()) {
        for (const Value& inner : item.is_list() ? item.items() : std::vector{item}) numbers.push_back(inner.number());
    }
    return numbers;
}

/// Reads a 3 x 3 matrix, with its rows as the basis vectors x, y and z.
Basis<double> read_rows(const Value& matrix) {
    const std::vector<Value> rows = matrix.items(3, "rows");
    return {rows[0].triple(), rows[1].triple(), rows[2].triple()};
}

Basis<double> read_world_to_camera(const Value& matrix, const Convention& world) {
    constexpr double tolerance = 0.01;  // Enough for a matrix printed to three digits.
    const Basis<double> rows = read_rows(matrix), product = transpose(rows) * rows, identity;
    const double misfit =
        max_component(max(abs(product.x - identity.x), max(abs(product.y - identity.y), abs(product.z - identity.z))));
    if (misfit > tolerance) matrix.fail("is not a rotation: its rows must be unit vectors at right angles");
    if (mirrors(rows) != (hand_of(world) == Hand::Left)) {
        matrix.fail(fmt::format("must have determinant {} in the {} convention, or the picture would be mirrored",
                                mirrors(rows) ? 1 : -1, world.name),
                    "its rows are the camera's right, down and forward in the scene's axes");
    }
    return rows;
}

Distortion<double> read_distortion(const Value& list, bool is_fisheye) {
    std::vector<double> k = read_flat(list);
    if (is_fisheye) {
        if (k.size() != 4) list.fail(fmt::format("must be a fisheye's [k1, k2, k3, k4], not {} numbers", k.size()));
        return {.model = LensModel::Fisheye, .numerator = {1, k[0], k[1], k[2], k[3]}};
    }
    if (std::ranges::count(std::array<size_t, 5>{4, 5, 8, 12, 14}, k.size()) == 0) {
        list.fail(fmt::format("must have 4, 5, 8, 12 or 14 numbers, not {}", k.size()),
                  "give [k1, k2, p1, p2], then k3, then k4, k5, k6, then s1 to s4, then tauX and tauY");
    }
    k.resize(14);
    if (k == std::vector<double>(14)) return {};
    if (max(abs(k[12]), abs(k[13])) >= pi<double> / 2)
        list.fail("tilts the sensor by a right angle or more", "give tauX and tauY in radians");
    return {.model = LensModel::Distorted,
            .numerator = {1, k[0], k[1], k[4], 0},
            .denominator = {1, k[5], k[6], k[7]},
            .tangential = {k[3], k[2]},
            .prism = {{{k[8], k[10]}, {k[9], k[11]}}},
            .tilt = {k[12], k[13]}};
}

/// Checks that the distortion can be inverted in floats, on a grid over the frame and the filter's margin.
void check_invertible(const Calibrated& camera, const Viewport<double>& frame, double margin, const Value& blamed) {
    constexpr int steps = 32;
    constexpr double tolerance = 0.02;  // In pixels.
    const Distortion<float> rounded = in_float(camera.distortion);
    const auto [fx, fy] = camera.focal_length;
    for (int row = 0; row <= steps; ++row) {
        for (int column = 0; column <= steps; ++column) {
            const Vector2<double> point{frame.width * column / steps, frame.height * row / steps};
            const Vector2<double> outward{2.0 * column / steps - 1, 2.0 * row / steps - 1};
            const auto [u, v] = point + outward * margin - camera.principal_point;
            const Vector2<double> target{u / fx - camera.skew * v / fy, v / fy};
            const auto [x, y] =
                undistort(rounded, Vector2<float>{static_cast<float>(target.x), static_cast<float>(target.y)});
            const Vector2<double> error = to_sensor(camera.distortion, Vector2<double>{x, y}) - target;
            if (abs(error.x * fx) < tolerance && abs(error.y * fy) < tolerance) continue;
            const double reach = camera.distortion.reach;
            const bool is_fisheye = camera.distortion.model == LensModel::Fisheye;
            blamed.fail(
                fmt::format("gives no ray for the image point ({}, {}): the lens model folds back or ends {:.1f} "
                            "degrees from the axis",
                            point.x, point.y, to_degrees(is_fisheye ? reach : arctan2(reach, 1.0))),
                "check that the image has the size that was calibrated; or give \"allow_fold\": true, to leave the "
                "pixels beyond the fold empty");
        }
    }
}

}  // namespace

Frame<double> read_extrinsics(const Value& camera, const Convention& world) {
    const std::optional<Value> rotation = camera.find("R"), translation = camera.find("t");
    const Basis<double> rows = rotation ? read_world_to_camera(*rotation, world) : rest_axes(world);
    if (!translation) return {camera.point_or("position", {}), orthonormalize(rows)};
    const std::vector<double> t = read_flat(*translation);
    if (t.size() != 3) translation->fail(fmt::format("must be a list of 3 numbers, not of {}", t.size()));
    // The camera is where R X + t = 0. R is rounded, so far from the origin its transpose would not do as its inverse.
    const Basis<double> back = inverse(transpose(rows)).value_or(rows);
    return {Point<double>{} - to_world(back, Vector<double>{t[0], t[1], t[2]}), orthonormalize(rows)};
}

Calibrated read_intrinsics(const Value& camera, bool is_fisheye, const Viewport<double>& frame,
                           const Context& context) {
    const std::optional<Value> matrix = camera.find("K"), coefficients = camera.find("distortion");
    if (!matrix) {
        throw Error(coefficients.value_or(camera).location(),
                    std::string(is_fisheye ? "a fisheye" : "a lens with distortion") + " needs \"K\"");
    }
    const auto [x, y, z] = read_rows(*matrix);
    if (!(min(x.x, y.y) >= 1 / magnitude_limit) || y.x != 0 || z != Vector<double>{0, 0, 1}) {
        matrix->fail("must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with fx and fy above 0", "write it as rows");
    }
    if (x.y != 0 && !is_fisheye) {
        context.warn({matrix->location(), "the skew in \"K\" is ignored, as OpenCV ignores it except for a fisheye"});
    }
    Calibrated result{.focal_length = {x.x, y.y},
                      .principal_point = {x.z + 0.5, y.z + 0.5},
                      .skew = is_fisheye ? x.y / x.x : 0,
                      .distortion = {.model = is_fisheye ? LensModel::Fisheye : LensModel::Ideal}};
    if (coefficients) result.distortion = read_distortion(*coefficients, is_fisheye);
    if (result.distortion.model != LensModel::Ideal) {
        result.distortion.reach = find_reach(result.distortion);
        result.may_fold = camera.boolean_or("allow_fold", false);
        if (!result.may_fold)
            check_invertible(result, frame, margin_of(context.builder.scene.image.filter),
                             coefficients.value_or(*matrix));
    }
    return result;
}

}  // namespace glimt::json
