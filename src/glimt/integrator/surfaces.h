#pragma once

// Each kind of material's BSDF at a shading point.

#include <glimt/bsdf/at_point.h>
#include <glimt/bsdf/interiors.h>
#include <glimt/integrator/scatter.h>

namespace glimt::inline GLIMT_ISA {

/// Gives the colour of any paint at the point.
inline auto painter(const Bounce& bounce, const ShadingPoint& point) {
    return [&textures = bounce.world.textures, &surface = point.surface](const PaintRecord<Float>& paint) {
        return evaluate(paint, textures, texture_point(surface));
    };
}

inline Rgb<Float> albedo_at(const Bounce& bounce, const ShadingPoint& point, const PaintRecord<Float>& paint) {
    return clamp_albedo(painter(bounce, point)(paint));
}

[[gnu::flatten]] inline void scatter_diffuse(const Bounce& bounce, const ShadingPoint& point) {
    const Diffuse<Float> diffuse{albedo_at(bounce, point, point.material.color),
                                 albedo_at(bounce, point, point.material.transmittance)};
    scatter(bounce, point, diffuse);
}

/// For a BSDF that is kept in a table and takes a colour.
template <template <class> class Bsdf>
[[gnu::flatten]] void scatter_colored(const Bounce& bounce, const ShadingPoint& point,
                                      const std::vector<Bsdf<float>>& table) {
    const MaterialRecord<Float>& material = point.material;
    const Bsdf<Float> bsdf = with_color(
        tabled_at<Float>(bounce.world.materials, table, material.slot, material.variation, painter(bounce, point)),
        albedo_at(bounce, point, material.color));
    scatter(bounce, point, bsdf);
}

/// The tables have air outside. Inside another solid the index differs, and the loss curves no longer hold.
inline void nest(Dielectric<Float>& glass, const Materials& materials, const ShadingPoint& point) {
    const Uint solid = point.material.interior, before = point.path.interiors,
               beyond = interiors_beyond(point, point.from_behind);
    const Bool began_inside = point.from_behind && beyond == before;
    const Uint near = select(began_inside, solid, prevailing(before, materials.interior_priorities));
    const Uint far = prevailing(beyond, materials.interior_priorities);
    const Bool is_nested = solid != 0U && near != 0U && far != 0U;
    glass.eta =
        select(is_nested, gather(materials.interior_iors, far) / gather(materials.interior_iors, near), glass.eta);
    const Bool is_unseen = abs(glass.eta - 1.0f) < 1e-4f;
    glass.eta = select(is_unseen, 1.0f, glass.eta);
    glass.ggx = select(is_unseen, Ggx<Float>{}, glass.ggx);
    glass.near_loss.mean = select(is_unseen || is_nested, 0.0f, glass.near_loss.mean);
    glass.far_loss.mean = select(is_unseen || is_nested, 0.0f, glass.far_loss.mean);
}

/// For `scatter`: it moves paths that go through the surface, in the lanes of `is_solid`, to the other side.
inline auto refraction(const ShadingPoint& point, Float eta, Bool is_solid) {
    return [&point, eta, is_solid](Path<Float> path, const BsdfSample<Float>& scattered) {
        const Bool crosses = is_solid && scattered.wi.z < 0.0f;
        path.interiors = select(crosses, interiors_beyond(point, point.from_behind), path.interiors);
        path.emphasis = select(crosses, path.emphasis * square(eta), path.emphasis);
        return path;
    };
}

[[gnu::flatten]] inline void scatter_dielectric(const Bounce& bounce, const ShadingPoint& point) {
    const Materials& materials = bounce.world.materials;
    const Uint slot = point.material.slot + select(point.from_behind, Uint(1U), 0U);
    Dielectric<Float> glass =
        tabled_at<Float>(materials, materials.dielectrics, slot, point.material.variation, painter(bounce, point), 2);
    nest(glass, materials, point);
    scatter(bounce, point, glass, refraction(point, glass.eta, point.is_busy));
}

[[gnu::noinline]] inline void scatter_deep_coat(const Bounce& bounce, const ShadingPoint& point) {
    const Uint seed = hash(point.path.sampler.stream, point.path.sampler.reversed_index);
    const DeepCoat<Float> coat = deep_coat_at(bounce.world.materials, point.material, seed, painter(bounce, point));
    scatter(bounce, point, coat);
}

[[gnu::noinline, gnu::flatten]] inline void scatter_principled(const Bounce& bounce, const ShadingPoint& point) {
    const Principled<Float> bsdf = principled_at(bounce.world.materials, point.material, painter(bounce, point));
    scatter(bounce, point, bsdf);
}

/// Turns the point's frame so that x lies the way that the surface is brushed.
inline void follow_brushing(const World& world, ShadingPoint& point, const Brushing<Float>& brushing) {
    const Bool is_brushed = brushing.strength > 0.0f;
    if (!any(is_brushed)) return;
    const Vector<Float> way = to_world(tangent_frame(world, point.surface, is_brushed),
                                       Vector<Float>{brushing.direction.x, brushing.direction.y, 0.0f});
    const Basis<Float> old = point.frame;
    const Vector<Float> to_viewer = to_world(old, point.wo);
    const Vector<Float> x = normalize(way - old.z * dot(way, old.z), old.x), y = cross(old.z, x);
    point.frame = {select(is_brushed, x, old.x), select(is_brushed, y, old.y), old.z};
    point.wo = select(is_brushed, Vector<Float>{dot(to_viewer, x), dot(to_viewer, y), point.wo.z}, point.wo);
}

/// It may turn the point's frame.
[[gnu::noinline]] inline Layered<Float> layered_at(const Bounce& bounce, ShadingPoint& point) {
    const World& world = bounce.world;
    const LayersRecord<Float> layers = gather(world.materials.layers, point.material.slot);
    const Brushing<Float> brushing = brushing_at(layers, painter(bounce, point));
    follow_brushing(world, point, brushing);
    Layered<Float> bsdf = layered_at(world.materials, point.material, layers, brushing.strength, point.from_behind,
                                     painter(bounce, point));
    if (any(bsdf.coat.weight > 0.0f)) {
        const Vector<Float> front =
            normal_from_map(world, point.surface, layers.coat_normal_map, layers.coat_normal_strength);
        const Vector<Float> normal = to_local(point.frame, select(point.from_behind, -front, front));
        bsdf.coat.normal = facing_viewer(normal, point.wo, min(point.wo.z, 0.02f));
    }
    return bsdf;
}

[[gnu::noinline]] inline void scatter_layered(const Bounce& bounce, ShadingPoint point) {
    Layered<Float> bsdf = layered_at(bounce, point);
    const Bool is_solid = bsdf.glass_share > 0.0f;
    if (any(is_solid)) nest(bsdf.glass.clear, bounce.world.materials, point);
    scatter(bounce, point, bsdf, refraction(point, bsdf.glass.clear.eta, is_solid));
}

inline Pane<Float> pane_at(const Bounce& bounce, const ShadingPoint& point) {
    return {albedo_at(bounce, point, point.material.color),
            gather(bounce.world.materials.pane_iors, point.material.slot)};
}

[[gnu::noinline]] inline void scatter_pane(const Bounce& bounce, const ShadingPoint& point) {
    const Pane<Float> pane = pane_at(bounce, point);
    const Bool is_clear = (point.material.flags & material_flag::conserves_energy) != 0U;
    for_each_child(bounce, point.path, point.outlook, point.is_busy, [&](const Path<Float>& child, Bool is_busy) {
        BsdfSample<Float> scattered = sample(pane, point.wo, {0.0f, 0.0f, uniform(child.sampler, decision::side)});
        scattered.pdf = select(is_clear, scattered.pdf, infinity<Float>);
        continue_path(bounce, point, child, scattered, is_busy);
    });
}

/// The share of light that goes straight through clear materials, which all have these lobes. It does not read the
/// path.
[[gnu::noinline]] inline Rgb<Float> straight_transmittance(const Bounce& bounce, Lobes lobes,
                                                           const ShadingPoint& point) {
    if (lobes == Lobes::Pane) return straight_transmittance(pane_at(bounce, point), point.wo);
    if (lobes == Lobes::Layered) {
        ShadingPoint turned = point;
        const Layered<Float> bsdf = layered_at(bounce, turned);
        return straight_transmittance(bsdf, turned.wo);
    }
    return grey(Float(lobes == Lobes::Interface ? 1.0f : 0.0f));
}

/// Scatters paths whose materials all have these lobes.
inline void scatter_at_surface(const Bounce& bounce, Lobes lobes, const ShadingPoint& point) {
    const Materials& materials = bounce.world.materials;
    switch (lobes) {
        case Lobes::Diffuse:
            scatter_diffuse(bounce, point);
            break;
        case Lobes::Coated:
            scatter_colored(bounce, point, materials.coats);
            break;
        case Lobes::RoughConductor:
        case Lobes::SmoothConductor:
            scatter_colored(bounce, point, materials.conductors);
            break;
        case Lobes::RoughDielectric:
        case Lobes::SmoothDielectric:
            scatter_dielectric(bounce, point);
            break;
        case Lobes::Pane:
            scatter_pane(bounce, point);
            break;
        case Lobes::DeepCoat:
            scatter_deep_coat(bounce, point);
            break;
        case Lobes::Principled:
            scatter_principled(bounce, point);
            break;
        case Lobes::Layered:
            scatter_layered(bounce, point);
            break;
        case Lobes::Mix:
        case Lobes::Interface:
        case Lobes::Black:
            break;
    }
}

}  // namespace glimt::inline GLIMT_ISA
