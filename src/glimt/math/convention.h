#pragma once

#include <glimt/math/quaternion.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace glimt {

/// The axes and the unit in which a program writes its numbers.
struct Convention {
    std::string_view name;
    /// Forward is where a camera in its default orientation looks.
    Vector<double> right, up, forward;
    double units_per_metre = 1;
};

namespace conventions {

inline constexpr Convention gltf{"gltf", {1, 0, 0}, {0, 1, 0}, {0, 0, -1}};
inline constexpr Convention opengl{"opengl", gltf.right, gltf.up, gltf.forward};
inline constexpr Convention bevy{"bevy", gltf.right, gltf.up, gltf.forward};
inline constexpr Convention godot{"godot", gltf.right, gltf.up, gltf.forward};
inline constexpr Convention unity{"unity", {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
inline constexpr Convention unreal{"unreal", {0, 1, 0}, {0, 0, 1}, {1, 0, 0}, 100};
inline constexpr Convention blender{"blender", {1, 0, 0}, {0, 0, 1}, {0, 1, 0}};
inline constexpr Convention opencv{"opencv", {1, 0, 0}, {0, -1, 0}, {0, 0, 1}};
inline constexpr Convention ros{"ros", {0, -1, 0}, {0, 0, 1}, {1, 0, 0}};

inline constexpr std::array known{gltf, opengl, bevy, godot, unity, unreal, blender, opencv, ros};

}  // namespace conventions

/// The edge of an image at which v is 0: the top in glTF, the bottom in OBJ and pbrt.
enum class TextureOrigin : uint8_t { Top, Bottom };

inline namespace GLIMT_ISA {

constexpr std::optional<Convention> find_convention(std::string_view name) {
    for (const Convention& convention : conventions::known)
        if (convention.name == name) return convention;
    return std::nullopt;
}

/// The axes of a camera in its default orientation: right, down and forward.
template <std::floating_point F = double>
constexpr Basis<F> rest_axes(const Convention& convention) {
    return cast<F>(Basis<double>{convention.right, Vector<double>{} - convention.up, convention.forward});
}

constexpr Hand hand_of(const Convention& convention) {
    return mirrors(rest_axes(convention)) ? Hand::Left : Hand::Right;
}

/// The exact change of basis from one convention's axes to another's. It mirrors if their handedness differs.
template <std::floating_point F = double>
constexpr Basis<F> axis_change(const Convention& from, const Convention& to) {
    return rest_axes<F>(to) * transpose(rest_axes<F>(from));
}
/// The placement that brings a model into another convention: `axis_change` and the change of unit.
template <std::floating_point F = double>
constexpr Frame<F> conversion(const Convention& from, const Convention& to) {
    const auto factor = static_cast<F>(to.units_per_metre / from.units_per_metre);
    return {.origin = {}, .axes = axis_change<F>(from, to) * scaling(Vector<F>{factor, factor, factor})};
}

/// Points and displacements change their unit; normals keep their length.
template <std::floating_point F>
constexpr Vector<F> convert(Vector<F> v, const Convention& from, const Convention& to) {
    return to_world(axis_change<F>(from, to), v) * F(to.units_per_metre) / F(from.units_per_metre);
}
template <std::floating_point F>
constexpr Point<F> convert(Point<F> p, const Convention& from, const Convention& to) {
    return as<Point>(convert(as<Vector>(p), from, to));
}
template <std::floating_point F>
constexpr Normal<F> convert(Normal<F> n, const Convention& from, const Convention& to) {
    return as<Normal>(to_world(axis_change<F>(from, to), as<Vector>(n)));
}

/// The rotation or placement that does to converted points what the given one did to the originals.
template <std::floating_point F>
constexpr Quaternion<F> convert(Quaternion<F> q, const Convention& from, const Convention& to) {
    const Basis<F> change = axis_change<F>(from, to);
    const auto [x, y, z] = to_world(change, vector_part(q)) * determinant(change);  // Mirroring reverses rotations.
    return {x, y, z, q.w};
}
template <std::floating_point F>
constexpr Basis<F> convert(const Basis<F>& axes, const Convention& from, const Convention& to) {
    const Basis<F> change = axis_change<F>(from, to);
    return change * axes * transpose(change);
}
template <std::floating_point F>
constexpr Frame<F> convert(const Frame<F>& placement, const Convention& from, const Convention& to) {
    return {convert(placement.origin, from, to), convert(placement.axes, from, to)};
}

/// The camera that sees the same picture in the converted world. Its own axes stay right, down and forward.
template <std::floating_point F>
constexpr Frame<F> convert_pose(const Frame<F>& pose, const Convention& from, const Convention& to) {
    return {convert(pose.origin, from, to), axis_change<F>(from, to) * pose.axes};
}

template <std::floating_point F>
constexpr Vector2<F> convert(Vector2<F> uv, TextureOrigin from, TextureOrigin to) {
    return {uv.x, from == to ? uv.y : 1 - uv.y};
}
/// The (u, v) of a point in an image, given in texels from the top left corner.
template <std::floating_point F>
constexpr Vector2<F> texture_coordinates(Vector2<F> texel, Vector2<F> size, TextureOrigin origin) {
    const auto fraction = [](F part, F whole) { return whole > 0 ? part / whole : 0; };
    return convert(Vector2<F>{fraction(texel.x, size.x), fraction(texel.y, size.y)}, TextureOrigin::Top, origin);
}

}  // namespace GLIMT_ISA
}  // namespace glimt
