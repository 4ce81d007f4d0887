#pragma once

#include <glimt/render/stage.h>

namespace glimt {

/// Where a ray meets a surface, in the scene's own axes and units.
struct Contact {
    /// In lengths of the ray's direction.
    double t = 0;
    Point<double> position{};
    /// The geometric one, on the front side.
    Normal<double> normal{};
    /// Whether the ray comes from that side.
    bool front = false;
    /// Of the corners in the file's order; (1, 0, 0) on other shapes.
    Barycentric<double> weights{1, 0, 0};
    Vector2<double> uv{};
    /// An index into `Scene::objects`, and the triangle's number in that object; 0 on other shapes.
    uint32_t object = 0;
    size_t primitive = 0;
    /// How far along the normal rounding may have put the surface from where the file has it.
    double slack = 0;
    /// What the accelerator was asked, and what it said.
    Query<float> query{};
    Hit<float> hit{};
};

/// Meets the primitive that `hit` names again, in `double`. `rough_t` is the accelerator's answer for `ray`.
[[nodiscard]] Contact exact_contact(const Scene& scene, const Stage& stage, const Ray<double>& ray,
                                    const Query<float>& query, const Hit<float>& hit, double rough_t);

}  // namespace glimt
