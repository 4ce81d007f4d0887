#pragma once

#include <glimt/scene/placed.h>
#include <glimt/texture/image_view.h>

namespace glimt {

/// A scene's textures, ready for look-ups. They point into the scene, which must outlive them.
struct Textures {
    std::vector<ImageView> images;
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

[[nodiscard]] Textures compile_textures(const Scene& scene, std::span<const Placed> parts, Point<double> anchor);
[[nodiscard]] PaintRecord<float> compile(const Paint& paint);

inline namespace GLIMT_ISA {

template <Real F>
[[gnu::noinline, gnu::flatten]] Rgb<F> look_up(const Textures& textures, UintOf<F> texture, Vector2<F> uv) {
    return colors_of_lanes<F>(texture != none, [&](int i) {
        const ImageView& view = textures.images[lane(texture, i)];
        return bilinear(
            view, {lane(uv.x, i) * view.scale.x + view.offset.x, 1 - (lane(uv.y, i) * view.scale.y + view.offset.y)});
    });
}

template <Real F>
Rgb<F> evaluate(const PaintRecord<F>& paint, const Textures& textures, const TexturePoint<F>& point) {
    return any(paint.texture != none) ? paint.value * look_up(textures, paint.texture, point.uv) : paint.value;
}

/// How fast the paint, as a number, grows with u and with v: by differences over a texel, about the point.
template <Real F>
Vector2<F> gradient(const PaintRecord<F>& paint, const Textures& textures, const TexturePoint<F>& point) {
    Vector2<F> step{F(1), F(1)};
    for_each_lane(paint.texture != none, [&](int i) {
        const ImageView& view = textures.images[lane(paint.texture, i)];
        set_lane(step.x, i, 0.5f / max(abs(view.scale.x) * static_cast<float>(view.width), 1.0f));
        set_lane(step.y, i, 0.5f / max(abs(view.scale.y) * static_cast<float>(view.height), 1.0f));
    });
    const auto rise = [&](Vector2<F> by) {
        return 0.5f * mean(paint.value * look_up(textures, paint.texture, point.uv + by) -
                           paint.value * look_up(textures, paint.texture, point.uv - by));
    };
    return {rise({step.x, F(0)}) / step.x, rise({F(0), step.y}) / step.y};
}

}  // namespace GLIMT_ISA
}  // namespace glimt
