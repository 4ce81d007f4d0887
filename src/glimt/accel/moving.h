#pragma once

// Motion blur: the primitives at a ray's time.

#include <glimt/accel/accelerator.h>

namespace glimt::inline GLIMT_ISA {

inline bool moves(const Primitives& primitives, uint32_t instance) {
    return !primitives.motions.empty() && primitives.instances[instance].motion != none;
}

inline const InstanceMotion& motion_of(const Primitives& primitives, uint32_t instance) {
    return primitives.motions[primitives.instances[instance].motion];
}

/// The inverse of an animated transform. If that is singular, the result sends rays far away, so that they miss.
inline Frame<double> safe_inverse(const Frame<double>& placement) {
    constexpr double most = 1e12, far = 1e17;
    const std::optional<Frame<double>> back = inverse(placement);
    const bool is_usable = back && max_component(abs(back->axes.x) + abs(back->axes.y) + abs(back->axes.z)) < most;
    return is_usable ? *back : Frame<double>{{far, -far / 3, far / 7}};
}

/// A moving analytic shape at the given time.
[[gnu::noinline]] inline Analytic analytic_at(const Primitives& primitives, Analytic shape, float time) {
    shape.to_world = frame_at(motion_of(primitives, shape.instance).keys, time);
    shape.to_local = safe_inverse(shape.to_world);
    return shape;
}

/// Transforms a ray into the object space of a mesh instance, at the ray's time.
inline Ray<float> to_object_space(const Primitives& primitives, const MeshInstance& inst, const Query<float>& query) {
    if (!moves(primitives, inst.instance)) [[likely]] {
        return to_world(inst.to_local, query.ray);
    }
    const Frame<double> back = safe_inverse(frame_at(motion_of(primitives, inst.instance).keys, query.time));
    return cast<float>(to_world(back, cast<double>(query.ray)));
}

/// The world-space vertices of a moving face at the given time.
inline std::array<Vertex<float>, 3> corners_at(const Primitives& primitives, uint32_t instance, uint32_t face,
                                               float time) {
    const InstanceMotion& motion = motion_of(primitives, instance);
    const Face<float>& indices = primitives.faces[face];
    const Vertex<float>* vertices = primitives.vertices.data();
    if (motion.vertex_stride == 0) {
        const Frame<float> placement = cast<float>(frame_at(motion.keys, time));
        const auto placed = [&](const Vertex<float>& own) {
            return Vertex<float>{to_world(placement, own.position), normalize(to_world(placement.axes, own.normal)),
                                 own.uv};
        };
        return {placed(vertices[indices.a]), placed(vertices[indices.b]), placed(vertices[indices.c])};
    }
    const KeyInterval step = step_at(time, motion.steps);
    const auto between = [&](size_t vertex) {
        const Vertex<float>& before = vertices[vertex + size_t{step.index} * motion.vertex_stride];
        const Vertex<float>& after = (&before)[motion.vertex_stride];
        return Vertex<float>{before.position + (after.position - before.position) * step.share,
                             before.normal + (after.normal - before.normal) * step.share, before.uv};
    };
    return {between(indices.a), between(indices.b), between(indices.c)};
}

}  // namespace glimt::inline GLIMT_ISA
