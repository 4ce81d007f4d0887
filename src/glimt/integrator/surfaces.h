#pragma once

// Each kind of material's BSDF at a shading point.

#include <glimt/bsdf/interiors.h>
#include <glimt/integrator/scatter.h>

namespace glimt::inline GLIMT_ISA {

/// From 0 to 1, whatever the texture holds.
inline Rgb<Float> albedo_at(const Bounce& bounce, const ShadingPoint& point, const PaintRecord<Float>& paint) {
    const Rgb<Float> color = evaluate(paint, bounce.world.textures, texture_point(point.surface));
    return {clamp(color.r, 0.0f, 1.0f), clamp(color.g, 0.0f, 1.0f), clamp(color.b, 0.0f, 1.0f)};
}

[[gnu::flatten]] inline void scatter_diffuse(const Bounce& bounce, const ShadingPoint& point) {
    const Diffuse<Float> diffuse{albedo_at(bounce, point, point.material.color),
                                 albedo_at(bounce, point, point.material.transmittance)};
    continue_path(bounce, point, point.path, scatter(bounce, point, diffuse));
}

/// For a BSDF that is kept in a table and takes a colour.
template <template <class> class Bsdf>
[[gnu::flatten]] void scatter_colored(const Bounce& bounce, const ShadingPoint& point,
                                      const std::vector<Bsdf<float>>& table) {
    const Bsdf<Float> bsdf =
        with_color(gather(table, point.material.slot), albedo_at(bounce, point, point.material.color));
    continue_path(bounce, point, point.path, scatter(bounce, point, bsdf));
}

[[gnu::flatten]] inline void scatter_dielectric(const Bounce& bounce, const ShadingPoint& point) {
    const Materials& materials = bounce.world.materials;
    Dielectric<Float> glass =
        gather(materials.dielectrics, point.material.slot + select(point.from_behind, Uint(1U), 0U));

    // The table has air outside. Inside another solid the index differs, and its loss curves no longer hold.
    Path<Float> path = point.path;
    const Uint solid = point.material.interior;
    const Uint beyond = select(point.from_behind, leaving(path.interiors, solid), entering(path.interiors, solid));
    const Bool began_inside = point.from_behind && beyond == path.interiors;
    const Uint near = select(began_inside, solid, prevailing(path.interiors, materials.interior_priorities));
    const Uint far = prevailing(beyond, materials.interior_priorities);
    const Bool is_nested = solid != 0U && near != 0U && far != 0U;
    glass.eta =
        select(is_nested, gather(materials.interior_iors, far) / gather(materials.interior_iors, near), glass.eta);
    const Bool is_unseen = abs(glass.eta - 1.0f) < 1e-4f;
    glass.eta = select(is_unseen, 1.0f, glass.eta);
    glass.ggx = {select(is_unseen, 0.0f, glass.ggx.x), select(is_unseen, 0.0f, glass.ggx.y)};
    glass.near_loss.mean = select(is_unseen || is_nested, 0.0f, glass.near_loss.mean);
    glass.far_loss.mean = select(is_unseen || is_nested, 0.0f, glass.far_loss.mean);

    const BsdfSample<Float> scattered = scatter(bounce, point, glass);
    const Bool crosses = scattered.wi.z < 0.0f;
    path.interiors = select(crosses && solid != 0U, beyond, path.interiors);
    path.refraction_gain = select(crosses, path.refraction_gain * square(glass.eta), path.refraction_gain);
    continue_path(bounce, point, path, scattered);
}

inline Pane<Float> pane_at(const Bounce& bounce, const ShadingPoint& point) {
    return {albedo_at(bounce, point, point.material.color),
            gather(bounce.world.materials.pane_iors, point.material.slot)};
}

[[gnu::noinline]] inline void scatter_pane(const Bounce& bounce, const ShadingPoint& point) {
    const Vector<Float> u{0.0f, 0.0f, uniform(point.path.sampler, decision::side)};
    BsdfSample<Float> scattered = sample(pane_at(bounce, point), point.wo, u);
    const Bool is_clear = (point.material.flags & material_flag::conserves_energy) != 0U;
    scattered.pdf = select(is_clear, scattered.pdf, infinity<Float>);
    continue_path(bounce, point, point.path, scattered);
}

/// The share of light that goes straight through clear materials, which all have these lobes. It does not read the
/// path.
[[gnu::noinline]] inline Rgb<Float> straight_transmittance(const Bounce& bounce, Lobes lobes,
                                                           const ShadingPoint& point) {
    if (lobes == Lobes::Pane) return straight_transmittance(pane_at(bounce, point), point.wo);
    return grey(Float(lobes == Lobes::Interface ? 1.0f : 0.0f));
}

/// Scatters paths whose materials all have these lobes.
inline void scatter_at_surface(const Bounce& bounce, Lobes lobes, const ShadingPoint& point) {
    const Materials& materials = bounce.world.materials;
    switch (lobes) {
        case Lobes::Diffuse:
            return scatter_diffuse(bounce, point);
        case Lobes::Coated:
            return scatter_colored(bounce, point, materials.coats);
        case Lobes::RoughConductor:
        case Lobes::SmoothConductor:
            return scatter_colored(bounce, point, materials.conductors);
        case Lobes::RoughDielectric:
        case Lobes::SmoothDielectric:
            return scatter_dielectric(bounce, point);
        case Lobes::Pane:
            return scatter_pane(bounce, point);
        case Lobes::Mix:
        case Lobes::Interface:
        case Lobes::Black:
            return;
    }
}

}  // namespace glimt::inline GLIMT_ISA
