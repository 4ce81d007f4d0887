#include <glimt/light/tree.h>

#include "support/chi_square.h"

#include <gtest/gtest.h>

#include <set>

namespace glimt::test {
namespace {

LightBounds bulb_at(Point<float> position, double power = 1, Vector<float> axis = {}) {
    return {{position, position}, axis, power};
}

/// Of many sizes, powers and directions. Some are in one place, and some are dark.
std::vector<LightBounds> assorted_lights(size_t count, Uniforms& uniforms) {
    std::vector<LightBounds> lights;
    for (size_t i = 0; i < count; ++i) {
        const Point<float> corner = i % 5 == 0 ? Point<float>{} : as<Point>(uniforms.direction() * 3.0f);
        const Vector<float> size = abs(uniforms.direction()) * static_cast<float>(i % 3);
        lights.push_back(
            {{corner, corner + size}, i % 2 == 0 ? uniforms.direction() : Vector<float>{}, static_cast<double>(i % 7)});
    }
    return lights;
}

TEST(LightTree, GivesEveryLightAChanceAndAllOfThemOne) {
    Uniforms uniforms;
    for (const size_t count : {1, 2, 3, 100}) {
        const LightTree tree = make_light_tree(assorted_lights(count, uniforms));
        for (const Point<float> from : {Point<float>{}, {1, 2, 3}, {1e9f, 0, 0}}) {
            double total = 0;
            for (uint32_t light = 0; light < count; ++light) {
                EXPECT_GT(chance_of<float>(tree, light, from), 0);
                total += chance_of<float>(tree, light, from);
            }
            EXPECT_NEAR(total, 1, 1e-5);
        }
    }
}

TEST(LightTree, PicksEachLightAsOftenAsItSays) {
    constexpr int picks = 100'000;
    Uniforms uniforms;
    const LightTree tree = make_light_tree(assorted_lights(40, uniforms));
    const Receiver<float> receiver{{1, 0.5f, -1}, {0, 0.6f, 0.8f}};
    std::vector<double> observed(40), expected(40);
    for (int i = 0; i < picks; ++i) {
        const PickedLight<float> picked = pick(tree, receiver, uniforms.word());
        ++observed.at(picked.number);
        expected[picked.number] = picks * picked.chance;
        ASSERT_EQ(picked.unoriented_chance, chance_of<float>(tree, picked.number, receiver.position));
    }
    EXPECT_GT(p_value(observed, expected), significance);
}

/// A float has 24 bits, so with those alone no light could have a chance below 2^-24.
TEST(LightTree, DeepChoicesUseTheLowBitsOfTheNumber) {
    const LightTree tree = make_light_tree(std::vector(size_t{1} << 14, bulb_at({1, 0, 0})));
    std::set<uint32_t> picked;
    for (uint32_t low = 0; low < 256; ++low) picked.insert(pick<float>(tree, {{}, {1, 0, 0}}, 0x6b2e9100 + low).number);
    EXPECT_GT(picked.size(), 4);
}

TEST(LightTree, WeighsBulbsByPowerOverDistanceSquared) {
    const LightTree tree = make_light_tree(std::array{bulb_at({-1, 0, 0}, 3), bulb_at({2, 0, 0}, 4)});
    EXPECT_NEAR(chance_of<float>(tree, 0, {}), 3 / (3 + 4 / 4.0), 1e-4);
}

TEST(LightTree, ShunsLightsThatFaceAwayOrAreBelowTheHorizon) {
    const LightTree backs =
        make_light_tree(std::array{bulb_at({-1, 0, 0}, 1, {1, 0, 0}), bulb_at({1, 0, 0}, 1, {1, 0, 0})});
    EXPECT_GT(chance_of<float>(backs, 0, {}), 0.99);
    const LightTree bulbs = make_light_tree(std::array{bulb_at({-1, 0, 0}), bulb_at({1, 0, 0})});
    const PickedLight<float> picked = pick<float>(bulbs, {{}, {1, 0, 0}}, 1U << 30);
    EXPECT_EQ(picked.number, 1U);
    EXPECT_GT(picked.chance, 0.99);
}

}  // namespace
}  // namespace glimt::test
