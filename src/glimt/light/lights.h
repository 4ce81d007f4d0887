#pragma once

#include <glimt/light/carried.h>
#include <glimt/light/emitters.h>
#include <glimt/light/environment.h>
#include <glimt/light/lamp.h>
#include <glimt/light/sun.h>
#include <glimt/sampling/discrete.h>

namespace glimt {

/// Lights of one kind, of which each shading point samples one, by power. When lights are few, each is a group.
struct LightGroup {
    enum class Kind : uint8_t { Flat, Sphere, Quadric, Lamp, Sun, Environment };

    Kind kind;
    /// Its first light in the list of that kind.
    uint32_t first;
    Discrete members;
    /// For each member, an index into `Lights::shifts`, or `none`. Empty if none moves.
    std::vector<uint32_t> shifts{};
};

struct Lights {
    Emitters emitters;
    std::vector<Lamp<float>> lamps;
    std::vector<LampMap> lamp_maps;
    std::vector<Sun> suns;
    std::vector<Environment> environments;
    std::vector<LightGroup> groups;
    /// Of the lights that move while the shutter is open. The lists have an index into it, or `none`, for each placed
    /// part, sun and environment.
    std::vector<Sweep> shifts;
    std::vector<uint32_t> shifts_of_parts, shifts_of_suns, shifts_of_environments;
    /// A rough figure for the greatest radiance in the scene; zero if there is no light.
    double brightness = 0;
};

/// `parts` are placed about `anchor`, within `bounds`. Tables for the same maps are taken from `earlier`.
[[nodiscard]] Lights compile_lights(const Scene& scene, std::span<const Placed> parts, const Textures& textures,
                                    Point<double> anchor, const Box<float>& bounds, const Lights& earlier = {});

inline namespace GLIMT_ISA {

inline bool is_infinitely_far(const LightGroup& group) {
    return group.kind == LightGroup::Kind::Sun || group.kind == LightGroup::Kind::Environment;
}

inline bool has_choice(const LightGroup& group) { return group.members.run_starts.size() > 1; }

template <Real F>
[[gnu::noinline, gnu::flatten]] LightSample<F> sample_quadric(const Emitters& emitters, UintOf<F> index,
                                                              const Textures& textures, Point<F> from, Vector2<F> u) {
    return sample(gather(emitters.quadrics, index), textures, from, u);
}

/// Zero in the lanes whose instance is not among the quadrics.
template <Real F>
[[gnu::noinline, gnu::flatten]] F quadric_pdf(const Emitters& emitters, UintOf<F> instance, Point<F> from, F distance) {
    const UintOf<F> index = gather(emitters.quadric_of_instance, instance);
    if (!any(index != none)) return 0.0f;
    const QuadricEmitter<F> emitter = gather(emitters.quadrics, select(index != none, index, 0U));
    return select(index != none, pdf(emitter, view_from(emitter, from), distance), F(0));
}

/// One member of the group, picked by `random_bits`, sampled at `u`.
template <Real F>
[[gnu::noinline, gnu::flatten]] LightSample<F> sample(const Lights& lights, const LightGroup& group,
                                                      const Textures& textures, Point<F> from, UintOf<F> random_bits,
                                                      Vector2<F> u) {
    const auto member_of = [&](const auto& list) {
        return has_choice(group) ? gather(list, pick(group.members, random_bits) + group.first)
                                 : broadcast<F>(list[group.first]);
    };
    switch (group.kind) {
        case LightGroup::Kind::Flat:
            return sample(member_of(lights.emitters.flats), lights.emitters.patterns, textures, from, u);
        case LightGroup::Kind::Sphere:
            return sample(member_of(lights.emitters.spheres), from, u);
        case LightGroup::Kind::Quadric:
            return sample_quadric(lights.emitters, pick(group.members, random_bits) + group.first, textures, from, u);
        case LightGroup::Kind::Lamp:
            return sample(member_of(lights.lamps), lights.lamp_maps, from);
        case LightGroup::Kind::Sun:
            return sample(lights.suns[group.first], u);
        case LightGroup::Kind::Environment:
            return sample(lights.environments[group.first], u);
    }
    return {};
}

/// The same for a group in which some lights move.
template <Real F>
[[gnu::noinline]] LightSample<F> sample_at(F time, const Lights& lights, const LightGroup& group,
                                           const Textures& textures, Point<F> from, UintOf<F> random_bits,
                                           Vector2<F> u) {
    const UintOf<F> which = gather(group.shifts, has_choice(group) ? pick(group.members, random_bits) : UintOf<F>(0U));
    const Shift<F> shift = shift_at(lights.shifts, which, time);
    const LightSample<F> light = sample(lights, group, textures, to_world(shift.back, from), random_bits, u);
    const LightSample<F> moved = carried(light, shift, from, is_infinitely_far(group));
    const Mask<F> moves = which != none;
    return {select(moves, moved.direction, light.direction), select(moves, moved.weight, light.weight),
            select(moves, moved.pdf, light.pdf), select(moves, moved.span, light.span)};
}

/// The density with which its group samples a point of a glowing shape, `distance` away from `from`.
/// `face` counts within the instance, and is `none` for an analytic shape.
template <Real F>
F emitter_pdf(const Emitters& emitters, UintOf<F> instance, UintOf<F> face, Point<F> from, F distance) {
    const UintOf<F> entry = gather(emitters.of_instance, instance);
    F density = emitters.quadrics.empty() ? F(0) : quadric_pdf(emitters, instance, from, distance);
    if (const Mask<F> these = entry != none && face == none; any(these)) {
        density = select(these, pdf(gather(emitters.spheres, select(these, entry, 0U)), from), density);
    }
    if (Mask<F> these = entry != none && face != none; any(these)) {
        const UintOf<F> flat = gather(emitters.flat_of_face, select(these, entry + face, 0U));
        these = these && flat != none;
        if (!any(these)) return density;
        const FlatEmitter<F> emitter = gather(emitters.flats, select(these, flat, 0U));
        density = select(these, pdf(emitter, view_from(emitter, from), distance), density);
    }
    return density;
}

/// The same in a scene where lights move, for the point `to`.
template <Real F>
[[gnu::noinline]] F emitter_pdf_at(F time, const Lights& lights, UintOf<F> instance, UintOf<F> face, Point<F> from,
                                   Point<F> to) {
    const Shift<F> shift = shift_at(lights.shifts, gather(lights.shifts_of_parts, instance), time);
    const F distance = length(to_world(shift.back.axes, to - from));
    return emitter_pdf(lights.emitters, instance, face, to_world(shift.back, from), distance) /
           widening(shift, length(to - from) / distance);
}

/// The direction in which a sun or a sky had, at the opening, what it has now in `direction`.
template <Real F>
Vector<F> turned_back(const Lights& lights, uint32_t shift, Vector<F> direction, F time) {
    if (shift == none) [[likely]] {
        return direction;
    }
    return normalize(to_world(shift_at(lights.shifts, UintOf<F>(shift), time).back.axes, direction));
}

}  // namespace GLIMT_ISA
}  // namespace glimt
