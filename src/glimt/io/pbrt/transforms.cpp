#include <glimt/io/pbrt/transforms.h>

#include <fmt/core.h>

namespace glimt::pbrt {
namespace {

Vector<double> vector_at(const Statement& statement, size_t first) {
    return {statement.numbers[first], statement.numbers[first + 1], statement.numbers[first + 2]};
}

/// The file lists the matrix column by column.
Frame<double> read_matrix(const Statement& statement) {
    const std::vector<double>& m = statement.numbers;
    if (m[15] == 0) throw Error(statement.location, "the matrix ends in 0, so it takes the origin to infinity");
    const auto column = [&](size_t i) { return vector_at(statement, 4 * i) / m[15]; };
    return {as<Point>(column(3)), {column(0), column(1), column(2)}};
}

/// From the world to pbrt's camera space, which is left-handed: x to the right, y up and z forward.
Frame<double> read_look_at(const Statement& statement) {
    Aim<double> aim = look_at(as<Point>(vector_at(statement, 0)), as<Point>(vector_at(statement, 3)),
                              vector_at(statement, 6), Hand::Left);
    if (aim.used_fallback) {
        throw Error(statement.location, "LookAt needs a target away from the eye, and an up across the line of sight");
    }
    aim.pose.axes.y = -aim.pose.axes.y;
    return checked_inverse(aim.pose, statement.location);
}

Frame<double> read_step(const Statement& statement) {
    if (statement.keyword == "Translate") return {.origin = as<Point>(vector_at(statement, 0))};
    if (statement.keyword == "Scale") return {.axes = scaling(vector_at(statement, 0))};
    if (statement.keyword == "LookAt") return read_look_at(statement);
    if (statement.keyword == "ConcatTransform") return read_matrix(statement);
    if (vector_at(statement, 1) == Vector<double>{} && statement.numbers[0] != 0) {
        throw Error(statement.location, "the axis of the rotation is zero", "give the angle first, then the axis");
    }
    return {.axes = rotation_degrees(vector_at(statement, 1), statement.numbers[0])};
}

}  // namespace

bool is_projective(const Statement& statement) {
    const std::vector<double>& m = statement.numbers;
    return m.size() == 16 && (m[3] != 0 || m[7] != 0 || m[11] != 0);
}

Frame<double> apply_transform(const Frame<double>& current, const Statement& statement) {
    if (statement.keyword == "Identity") return {};
    if (statement.keyword == "Transform") return read_matrix(statement);
    return current * read_step(statement);
}

bool flattens(const Frame<double>& transform, const Location& at) {
    if (!is_within_limit(transform)) {
        throw Error(at, fmt::format("the current transform is above the limit of {}", magnitude_limit));
    }
    const std::optional<Frame<double>> undone = inverse(transform);
    return !undone || !is_within_limit(*undone);
}

Frame<double> checked_inverse(const Frame<double>& transform, const Location& at) {
    if (flattens(transform, at)) {
        throw Error(at, "the current transform cannot be inverted", "look for a scale of 0 above this line");
    }
    return inverse(transform).value_or(Frame<double>{});
}

Basis<double> orthonormal(const Basis<double>& axes) {
    const Vector<double> z = direction_of(axes.z);
    const Vector<double> x = direction_of(cross(axes.y, z));
    return {determinant(axes) < 0 ? -x : x, cross(z, x), z};
}

bool keeps_angles(const Basis<double>& axes) {
    constexpr double tolerance = 2e-3;
    const Basis<double> unit = orthonormal(axes);
    const double size = length(axes.z);
    return length(axes.x / size - unit.x) < tolerance && length(axes.y / size - unit.y) < tolerance;
}

}  // namespace glimt::pbrt
