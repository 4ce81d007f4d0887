#pragma once

#include <glimt/scene/texture.h>

namespace glimt {

/// The scale, rotation and offset of a `Mapping`.
template <class F>
struct UvTransform {
    /// The columns of the 2x2 matrix.
    Vector2<F> per_u, per_v;
    Vector2<F> offset;
};

inline namespace GLIMT_ISA {

inline UvTransform<float> transform_of(const Mapping& mapping) {
    const SinCos<float> turn = sin_cos(mapping.radians);
    return {Vector2<float>{turn.cos, turn.sin} * mapping.scale.x, Vector2<float>{-turn.sin, turn.cos} * mapping.scale.y,
            mapping.offset};
}

template <Real F>
Vector2<F> transformed(const UvTransform<F>& transform, Vector2<F> uv) {
    return transform.per_u * uv.x + transform.per_v * uv.y + transform.offset;
}

}  // namespace GLIMT_ISA
}  // namespace glimt
