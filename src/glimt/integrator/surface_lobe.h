#pragma once

// A surface's scattering as MIS with light paths sees it, and as light paths take it.

#include <glimt/bsdf/stochastic_coat.h>
#include <glimt/integrator/etendue.h>
#include <glimt/integrator/shading_point.h>

namespace glimt::inline GLIMT_ISA {

/// `value` is the BSDF's, for radiance, times the cosine of `wi`.
template <class Bsdf>
Float lobe_width(const Bsdf& /*bsdf*/, Vector<Float> /*wo*/, Vector<Float> wi, Spectrum<Float> value) {
    return min(max(abs(wi.z), 1e-9f) / mean(value), pi<Float>);
}

/// Its values are noisy, so the two ends of a path would not agree on them.
inline Float lobe_width(const StochasticCoat<Float>& coat, Vector<Float> wo, Vector<Float> wi,
                        Spectrum<Float> /*value*/) {
    const Float both = approximate_pdf(coat, wo, wi) * approximate_pdf(coat, wi, wo);
    return select(wi.z > 0.0f && both > 0.0f, min(sqrt(wo.z * wi.z / both), pi<Float>), pi<Float>);
}

template <class Bsdf>
Float lobe_width(const Bsdf& bsdf, Vector<Float> wo, const BsdfSample<Float>& scattered) {
    return select(has(scattered, lobe_flag::delta), 0.0f,
                  lobe_width(bsdf, wo, scattered.wi, scattered.weight * scattered.pdf));
}

/// Any BSDF, for the code that all of them share.
class AnyBsdf {
  public:
    struct Value : BsdfValue<Float> {
        Float width;
    };
    struct Sample : BsdfSample<Float> {
        Float width;
    };

    template <class Bsdf>
    explicit AnyBsdf(const Bsdf& bsdf)
        : is_smooth(GLIMT_ISA::is_smooth(bsdf)),
          bsdf_(&bsdf),
          evaluate_(&evaluate_as<Bsdf>),
          sample_(&sample_as<Bsdf>) {}

    [[nodiscard]] Value evaluate(Vector<Float> wo, Vector<Float> wi, TransportMode mode) const {
        return evaluate_(bsdf_, wo, wi, mode);
    }
    /// For a light path.
    [[nodiscard]] Sample sample(Vector<Float> wo, Vector<Float> u) const { return sample_(bsdf_, wo, u); }

    Bool is_smooth;

  private:
    template <class Bsdf>
    static Value evaluate_as(const void* erased, Vector<Float> wo, Vector<Float> wi, TransportMode mode) {
        const Bsdf& bsdf = *static_cast<const Bsdf*>(erased);
        const BsdfValue<Float> at = GLIMT_ISA::evaluate(bsdf, wo, wi, mode);
        return {at, lobe_width(bsdf, wo, wi, at.value)};
    }

    template <class Bsdf>
    static Sample sample_as(const void* erased, Vector<Float> wo, Vector<Float> u) {
        const Bsdf& bsdf = *static_cast<const Bsdf*>(erased);
        const BsdfSample<Float> scattered = GLIMT_ISA::sample(bsdf, wo, u, TransportMode::Importance);
        return {scattered, lobe_width(bsdf, wo, scattered)};
    }

    const void* bsdf_;
    Value (*evaluate_)(const void*, Vector<Float>, Vector<Float>, TransportMode);
    Sample (*sample_)(const void*, Vector<Float>, Vector<Float>);
};

/// The cosine of a unit direction with the shading normal, over that with the geometric normal.
inline Float cosine_ratio(const ShadingPoint& point, Vector<Float> direction) {
    return dot(point.frame.z, direction) / dot(point.near_side, direction);
}

/// Whether the two normals agree about a direction well enough. Where they do not, paths from the two ends scatter in
/// different ways, or the factor for light paths is large. They never agree on hair, whose BSDF is not reciprocal.
inline Bool normals_agree(const ShadingPoint& point, Vector<Float> direction) {
    const Float ratio = cosine_ratio(point, direction);
    return ratio > 0.125f && ratio < 8.0f && !point.is_normal_turned && !has(point.material, material_flag::hair) &&
           abs(dot(point.frame.z, direction)) > least_cosine(dot(point.near_side, direction));
}

inline Vector<Float> to_viewer(const ShadingPoint& point) { return to_world(point.frame, point.wo); }

/// What shading normals add to the BSDF of a light path (Veach 1997, "Robust Monte Carlo Methods for Light Transport
/// Simulation", section 5.3).
inline Float adjoint_factor(const ShadingPoint& point, Vector<Float> direction) {
    return cosine_ratio(point, to_viewer(point)) / cosine_ratio(point, direction);
}

/// The photons of other moments do not lie on a surface that moves, and a curve fills little of a kernel.
inline Bool can_merge(const World& world, const ShadingPoint& point) {
    const Bool fills_kernel = point.surface.segment == none && !has(point.material, material_flag::hair);
    if (world.primitives.motions.empty()) return fills_kernel;
    return fills_kernel && gather(world.primitives.instances, point.surface.instance).motion == none;
}

inline Lobe lobe_at(const World& world, const ShadingPoint& point, Vector<Float> direction, Float width) {
    Bool is_rough = width > 0.0f && cosine_ratio(point, direction) > 0.0f;
    if (world.light_pass->sources->sees_background) is_rough = is_rough && dot(point.frame.z, direction) > 0.0f;
    return {width, is_rough, is_rough && is_wide(width),
            normals_agree(point, to_viewer(point)) && normals_agree(point, direction)};
}

inline FirstTechnique first_technique(const World& world, const ShadingPoint& point) {
    const Bool is_seen_directly = has(point.path, path_flag::direct_view) && normals_agree(point, to_viewer(point));
    FirstTechnique first = first_technique(*world.light_pass, is_seen_directly, point.length, 0.0f);
    first.area = select(first.is_light_tracing || can_merge(world, point), first.area, 0.0f);
    return first;
}

}  // namespace glimt::inline GLIMT_ISA
