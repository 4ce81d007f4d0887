#pragma once

#include <glimt/scene/texture.h>

namespace glimt {

/// The scale, turn and offset of a `Mapping`.
struct UvTransform {
    /// What a step of 1 in u and in v becomes.
    Vector2<float> per_u{1, 0}, per_v{0, 1};
    Vector2<float> offset{0, 0};
};

inline namespace GLIMT_ISA {

inline UvTransform transform_of(const Mapping& mapping) {
    const SinCos<float> turn = sin_cos(mapping.radians);
    return {Vector2<float>{turn.cos, turn.sin} * mapping.scale.x, Vector2<float>{-turn.sin, turn.cos} * mapping.scale.y,
            mapping.offset};
}

inline Vector2<float> transformed(const UvTransform& transform, Vector2<float> uv) {
    return transform.per_u * uv.x + transform.per_v * uv.y + transform.offset;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
