#pragma once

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
};

struct Lights {
    Emitters emitters;
    std::vector<Lamp<float>> lamps;
    std::vector<LampMap> lamp_maps;
    std::vector<Sun> suns;
    std::vector<Environment> environments;
    std::vector<LightGroup> groups;
    /// A rough figure for the greatest radiance in the scene; zero if there is no light.
    double brightness = 0;
};

/// `parts` are placed about `anchor`, within `bounds`.
[[nodiscard]] Lights compile_lights(const Scene& scene, std::span<const Placed> parts, const Textures& textures,
                                    Point<double> anchor, const Box<float>& bounds);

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

}  // namespace GLIMT_ISA
}  // namespace glimt
