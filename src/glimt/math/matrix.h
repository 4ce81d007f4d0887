#pragma once

#include <glimt/math/frame.h>

#include <array>
#include <cstddef>
#include <optional>

namespace glimt {

/// Homogeneous coordinates: x, y, z and w.
template <class F>
using Vector4 = std::array<F, 4>;

/// A projective map of column vectors, column-major in memory. The default is the identity.
template <class F>
struct Matrix4 {
    std::array<Vector4<F>, 4> columns{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
};

inline namespace GLIMT_ISA {

template <class F>
constexpr Matrix4<F> transpose(const Matrix4<F>& m) {
    Matrix4<F> flipped;
    for (size_t i = 0; i < 4; ++i)
        for (size_t j = 0; j < 4; ++j) flipped.columns[i][j] = m.columns[j][i];
    return flipped;
}

/// From column-major memory, as in OpenGL, glTF and pbrt's files. Row-vector engines (DirectXMath, Unreal) store the
/// transposed matrix by rows, which is these same 16 numbers: the translation is at 12, 13 and 14.
template <class F>
constexpr Matrix4<F> from_columns(const std::array<F, 16>& numbers) {
    Matrix4<F> m;
    for (size_t i = 0; i < 16; ++i) m.columns[i / 4][i % 4] = numbers[i];
    return m;
}
template <class F>
constexpr std::array<F, 16> to_columns(const Matrix4<F>& m) {
    std::array<F, 16> numbers{};
    for (size_t i = 0; i < 16; ++i) numbers[i] = m.columns[i / 4][i % 4];
    return numbers;
}
/// From row-major memory, as on paper, in JSON and in NumPy: the translation is at 3, 7 and 11.
template <class F>
constexpr Matrix4<F> from_rows(const std::array<F, 16>& numbers) {
    return transpose(from_columns(numbers));
}
template <class F>
constexpr std::array<F, 16> to_rows(const Matrix4<F>& m) {
    return to_columns(transpose(m));
}

template <class F>
constexpr Matrix4<F> to_matrix(const Frame<F>& frame) {
    const auto column = [](auto v, F w) { return Vector4<F>{v.x, v.y, v.z, w}; };
    return {{column(frame.axes.x, 0), column(frame.axes.y, 0), column(frame.axes.z, 0), column(frame.origin, 1)}};
}
/// Empty unless the map is affine: its last row must be (0, 0, 0, w), and w, by which the rest is divided, not 0.
template <class F>
constexpr std::optional<Frame<F>> to_frame(const Matrix4<F>& m) {
    const auto& [x, y, z, origin] = m.columns;
    const F w = origin[3];
    if (x[3] != 0 || y[3] != 0 || z[3] != 0 || !(abs(w) > 0)) return std::nullopt;
    const auto divided = [w](const Vector4<F>& v) { return Vector<F>{v[0], v[1], v[2]} / w; };
    return Frame<F>{as<Point>(divided(origin)), {divided(x), divided(y), divided(z)}};
}

template <class F>
constexpr Vector4<F> operator*(const Matrix4<F>& m, const Vector4<F>& v) {
    Vector4<F> sum{};
    for (size_t column = 0; column < 4; ++column)
        for (size_t row = 0; row < 4; ++row) sum[row] += m.columns[column][row] * v[column];
    return sum;
}
/// The matrix product: first `b`, then `a`.
template <class F>
constexpr Matrix4<F> operator*(const Matrix4<F>& a, const Matrix4<F>& b) {
    return {{a * b.columns[0], a * b.columns[1], a * b.columns[2], a * b.columns[3]}};
}

template <class F>
constexpr Vector4<F> homogeneous(Point<F> p) {
    return {p.x, p.y, p.z, 1};
}
/// The perspective divide. Empty for a point at infinity.
template <class F>
constexpr std::optional<Point<F>> divide_by_w(const Vector4<F>& v) {
    if (v[3] == 0) return std::nullopt;
    const Point<F> p{v[0] / v[3], v[1] / v[3], v[2] / v[3]};
    return is_finite(p) ? std::optional(p) : std::nullopt;
}

namespace detail {

/// What is left of `m` without one row and one column.
template <class F>
constexpr Basis<F> submatrix(const Matrix4<F>& m, size_t row, size_t column) {
    const auto skip = [](size_t i, size_t gap) { return i < gap ? i : i + 1; };
    const auto kept = [&](size_t i) {
        const Vector4<F>& v = m.columns[skip(i, column)];
        return Vector<F>{v[skip(0, row)], v[skip(1, row)], v[skip(2, row)]};
    };
    return {kept(0), kept(1), kept(2)};
}

template <class F>
constexpr F cofactor(const Matrix4<F>& m, size_t row, size_t column) {
    const F volume = determinant(submatrix(m, row, column));
    return (row + column) % 2 == 0 ? volume : 0 - volume;
}

}  // namespace detail

template <class F>
constexpr F determinant(const Matrix4<F>& m) {
    F sum = 0;
    for (size_t column = 0; column < 4; ++column) sum += m.columns[column][3] * detail::cofactor(m, 3, column);
    return sum;
}

/// The inverse. Empty if `m` is singular, by the same test as for a `Basis`.
template <std::floating_point F>
constexpr std::optional<Matrix4<F>> inverse(const Matrix4<F>& m) {
    Matrix4<F> unit = m;
    Vector4<F> size{};
    for (size_t column = 0; column < 4; ++column) {
        for (const F entry : m.columns[column]) size[column] = max(abs(entry), size[column]);
        if (size[column] == 0) return std::nullopt;
        for (F& entry : unit.columns[column]) entry /= size[column];
    }

    const F volume = determinant(unit);
    F magnitude = 0;
    for (size_t column = 0; column < 4; ++column)
        magnitude += abs(unit.columns[column][3]) * detail::determinant_magnitude(detail::submatrix(unit, 3, column));
    if (!(abs(volume) > 16 * roundoff<F> * magnitude)) return std::nullopt;

    Matrix4<F> result;
    for (size_t i = 0; i < 4; ++i) {
        for (size_t j = 0; j < 4; ++j) {
            result.columns[i][j] = detail::cofactor(unit, i, j) / volume / size[j];
            if (!(abs(result.columns[i][j]) < infinity<F>)) return std::nullopt;
        }
    }
    return result;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
