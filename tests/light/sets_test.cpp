#include "light/rig.h"
#include "support/lanes.h"

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

constexpr int ring_size = 8;

/// Lights of growing size and radiance, on a ring over the origin.
Frame<double> on_ring(int i) {
    const double size = 0.3 + 0.05 * i;
    return {{3 * std::cos(0.75 * i), 3 * std::sin(0.75 * i), 2}, scaling<double>({size, size, size})};
}

void add_ring(Scene& scene, const Shape& even, const Shape& odd) {
    for (int i = 0; i < ring_size; ++i) {
        add_emissive(scene, i % 2 == 0 ? even : odd, on_ring(i), {.emission = {grey(static_cast<float>(1 + i))}});
    }
}

Rig ring_of(const Shape& even, const Shape& odd) {
    Scene scene;
    add_ring(scene, even, odd);
    return rig_of(std::move(scene));
}

TEST(LightSet, SampledDirectionsFollowThePdf) {
    for (const Rig& rig : {ring_of(ceiling_square(), ceiling_triangle()), ring_of(ExactSphere{}, ExactSphere{})}) {
        ASSERT_EQ(rig.lights.sets.size(), 1U);
        EXPECT_GT(chi_square_of_emitters(rig, {}, {{0, 0, 1}, 1.3}), significance);
    }
}

TEST(LightSet, FewOrManyLightsAddUp) {
    for (const int count : {2, ring_size}) {
        Scene scene;
        double expected = 0;
        for (int i = 0; i < count; ++i) {
            const Frame<double> placement = on_ring(i);
            add_emissive(scene, ExactSphere{}, placement);
            scene.lights.push_back({.source = PointLight{placement.origin, grey(static_cast<float>(i))}});
            expected += (pi<double> * length_squared(placement.axes.x) + i) * 2 / std::pow(13, 1.5);
        }
        const Rig rig = rig_of(scene);
        EXPECT_EQ(rig.lights.sets.size(), count == 2 ? 4U : 2U);
        EXPECT_NEAR(irradiance(rig, {}) / expected, 1, 2e-3);
    }
}

Rig every_kind_of_light() {
    Scene scene{.textures = {ImageTexture{patchy_sky(4, 4)}}};
    add_ring(scene, ceiling_square(), ceiling_triangle());
    add_ring(scene, ExactSphere{}, UnboundedPlane{});
    add_emissive(scene, ceiling_square(), {}, {.emission = {grey(9.0f), 0}, .emits_on_both_sides = true});
    add_ring(scene, ExactCylinder{.degrees = 200}, ExactDisk{});
    add_emissive(scene, ExactSphere{1, -0.5}, {}, {.emission = {grey(9.0f), 0}, .emits_on_both_sides = true});
    scene.lights = {
        {.source = MappedLight{.map = patchy_sky(6, 4)}},
        {.source = PointLight{}},
        {.source = SpotLight{}},
        {.source = SunLight{.degrees = 5}},
        {.source = EnvironmentLight{.map = patchy_sky(12, 6)}},
        {.source = EnvironmentLight{.map = patchy_sky(8, 8), .layout = EnvironmentLight::Layout::EqualArea}}};
    return rig_of(std::move(scene));
}

Point<float> near_or_far(Uniforms& uniforms) {
    const Vector<float> direction = uniforms.direction();
    return as<Point>(direction * (40 * square(uniforms.number())));
}

auto bits_of(const LightSample<float>& light) {
    return std::tuple(words_of(light.direction), words_of(light.weight), std::bit_cast<uint32_t>(light.pdf),
                      words_of(light.span), words_of(light.normal), light.is_delta, light.light_group);
}

TEST(LightSet, EachLaneSamplesAsAFloatDoes) {
    const Rig rig = every_kind_of_light();
    Uniforms uniforms;
    for (size_t round = 0; round < 3000; ++round) {
        const size_t set = round % rig.lights.sets.size();
        const auto from = for_lanes([&] { return near_or_far(uniforms); });
        const auto u = for_lanes([&] { return uniforms.in_square(); });
        const auto member = for_lanes([&] { return uniforms.word(); });
        LightSample<Float> samples = sample<Float>(rig.lights, rig.lights.sets[set], rig.textures, {in_lanes(from)},
                                                   0.0f, std::bit_cast<Uint>(member), in_lanes(u));
        const uint32_t deltas = bits(std::exchange(samples.is_delta, Bool{}));  // A mask is no field of a record.
        for (int i = 0; i < lane_count; ++i) {
            const LightSample<float> expected = light_at(rig, from[i], u[i], member[i], set);
            LightSample<float> got = in_lane(samples, i);
            got.is_delta = ((deltas >> i) & 1) != 0;
            // A failed sample has nothing but its weight.
            ASSERT_TRUE(expected.pdf > 0 ? bits_of(got) == bits_of(expected) : got.weight == Rgb<float>{}) << set;
        }
    }
}

TEST(LightSet, EachLaneFindsThePdfThatAFloatDoes) {
    const Rig rig = every_kind_of_light();
    Uniforms uniforms;
    for (int round = 0; round < 1000; ++round) {
        const auto from = for_lanes([&] { return near_or_far(uniforms); });
        const auto w = for_lanes([&] { return uniforms.direction(); });
        const auto instance = for_lanes([&] { return static_cast<uint32_t>(uniforms.word() % rig.parts.size()); });
        std::array<uint32_t, lane_count> face{};
        for (int i = 0; i < lane_count; ++i)
            face[i] = std::holds_alternative<Mesh>(rig.scene.shapes[instance[i]]) ? 0 : none;
        const auto densities = emitter_pdf<Float>(rig.lights, std::bit_cast<Uint>(instance), std::bit_cast<Uint>(face),
                                                  in_lanes(from), 7.0f);
        const Environment& sky = rig.lights.environments[round % 2];
        const EnvironmentValue<Float> seen = evaluate(sky, in_lanes(w));
        for (int i = 0; i < lane_count; ++i) {
            ASSERT_EQ(lane(densities, i), emitter_pdf<float>(rig.lights, instance[i], face[i], from[i], 7));
            ASSERT_TRUE(words_of(in_lane(seen, i)) == words_of(evaluate(sky, w[i])));
        }
    }
}

}  // namespace
}  // namespace glimt::test
