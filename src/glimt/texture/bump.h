#pragma once

#include <glimt/texture/texture.h>

namespace glimt {

/// A bump map's value at a point.
template <class F>
struct Bump {
    F height;
    /// The partial derivatives of the height by u and v.
    Vector2<F> gradient;
};

inline namespace GLIMT_ISA {

/// Evaluates a bump map by central differences, over a texel or the finest detail, but at most `longest_step` to each
/// side in u and v. Lanes without a texture get a zero gradient.
template <Real F>
[[gnu::noinline, gnu::flatten]] Bump<F> bump_at(const ParamRecord<F>& param, const Textures& textures,
                                                const TexturePoint<F>& point, Vector<F> dpdu, Vector<F> dpdv,
                                                F longest_step) {
    Bump<F> bump{mean(param.value), {F(0), F(0)}};
    const Vector2<F> speed{length(dpdu), length(dpdv)};
    for_each_lane(param.texture != none, [&](int i) {
        const uint32_t texture = lane(param.texture, i);
        const TextureNode& node = textures.nodes[texture];
        const TexturePoint<float> here = point_in_lane(point, i);
        const Rgb<float> value = lane(param.value, i);
        const float du = min(node.world_step / lane(speed.x, i), min(node.uv_step.x, lane(longest_step, i)));
        const float dv = min(node.world_step / lane(speed.y, i), min(node.uv_step.y, lane(longest_step, i)));

        const std::array<Vector2<float>, 4> steps{{{du, 0}, {-du, 0}, {0, dv}, {0, -dv}}};
        std::array<float, 4> heights{};
        for (size_t k = 0; k < steps.size(); ++k) {
            const Vector2<float> by = steps[k];
            const Rgb<float> color = node.grid.is_plain != 0 ? image_color(node, taps_at(node.grid, here.uv + by))
                                                             : graph_color(textures, texture, here, by,
                                                                           lane(dpdu, i) * by.x + lane(dpdv, i) * by.y);
            heights[k] = mean(value * color);
        }
        set_lane(bump.height, i, 0.25f * (heights[0] + heights[1] + heights[2] + heights[3]));
        set_lane(bump.gradient.x, i, du > 0 ? 0.5f * (heights[0] - heights[1]) / du : 0);
        set_lane(bump.gradient.y, i, dv > 0 ? 0.5f * (heights[2] - heights[3]) / dv : 0);
    });
    return bump;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
