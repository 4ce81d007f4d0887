#pragma once

#include <glimt/scene/placed.h>
#include <glimt/texture/image_view.h>
#include <glimt/texture/tangents.h>
#include <glimt/texture/uv_transform.h>

namespace glimt {

/// What is worked out ahead for a `Texture`.
struct TextureNode {
    /// Whether it is an image under a point's own `uv`. Kernels look those up themselves.
    bool is_plain_image = false;
    bool takes_mean = false;
    ImageTexture::Filter filter{};
    UvTransform transform{};
    ImageView image{};
    /// Half the width of its finest detail, in u and v and in the world.
    Vector2<float> uv_step{0.5f, 0.5f};
    float world_step = infinity<float>;
};

/// A scene's textures, ready for look-ups. They point into the scene and its parts, which must outlive them.
struct Textures {
    std::vector<TextureNode> nodes;
    const Scene* scene = nullptr;
    std::span<const Placed> parts;
    Point<double> anchor;
    Tangents tangents;
};

/// Where a texture is looked up.
template <class F>
struct TexturePoint {
    /// About the stage's anchor.
    Point<F> position{};
    Vector<F> normal{};
    Vector2<F> uv{};
    /// Which `Placed` it lies on, and which triangle of its mesh: `none` for other shapes.
    UintOf<F> instance = none, triangle = none;
    /// Of the triangle's second and third corners.
    Vector2<F> weights{};
};

/// A `Paint` as a record.
template <class F>
struct PaintRecord {
    Rgb<F> value{};
    UintOf<F> texture = none;
};

/// Throws `Error` for a texture above `texture_visit_limit`.
[[nodiscard]] Textures compile_textures(const Scene& scene, std::span<const Placed> parts, Point<double> anchor);
[[nodiscard]] PaintRecord<float> compile(const Paint& paint);

/// Any texture's colour, at the point that lies `by_uv` from `point` in its coordinates and `by_position` in the world.
[[nodiscard]] Rgb<float> graph_color(const Textures& textures, uint32_t texture, const TexturePoint<float>& point,
                                     Vector2<float> by_uv = {}, Vector<float> by_position = {});

inline namespace GLIMT_ISA {

/// `uv` is as the mapping's source gives it.
inline Rgb<float> image_color(const TextureNode& node, Vector2<float> uv) {
    const Vector2<float> st = transformed(node.transform, uv);
    const Rgb<float> color = filtered(node.image, {st.x, 1 - st.y}, node.filter);
    return node.takes_mean ? grey(mean(color)) : color;
}

template <Real F>
TexturePoint<float> point_in_lane(const TexturePoint<F>& point, int i) {
    const auto& [position, normal, uv, instance, triangle, weights] = point;
    return {{lane(position.x, i), lane(position.y, i), lane(position.z, i)},
            {lane(normal.x, i), lane(normal.y, i), lane(normal.z, i)},
            {lane(uv.x, i), lane(uv.y, i)},
            lane(instance, i),
            lane(triangle, i),
            {lane(weights.x, i), lane(weights.y, i)}};
}

/// White in lanes whose texture is `none`.
template <Real F>
[[gnu::noinline, gnu::flatten]] Rgb<F> look_up(const Textures& textures, UintOf<F> texture,
                                               const TexturePoint<F>& point) {
    return colors_of_lanes<F>(texture != none, [&](int i) {
        const TextureNode& node = textures.nodes[lane(texture, i)];
        if (node.is_plain_image) return image_color(node, {lane(point.uv.x, i), lane(point.uv.y, i)});
        return graph_color(textures, lane(texture, i), point_in_lane(point, i));
    });
}

template <Real F>
Rgb<F> evaluate(const PaintRecord<F>& paint, const Textures& textures, const TexturePoint<F>& point) {
    return any(paint.texture != none) ? paint.value * look_up(textures, paint.texture, point) : paint.value;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
