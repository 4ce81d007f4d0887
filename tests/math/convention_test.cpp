#include <glimt/math/convention.h>
#include <glimt/math/yaw_pitch_roll.h>

#include "math/glm_oracle.h"
#include "math/helpers.h"

namespace glimt::test {
namespace {

static_assert(convert(Point<float>{500, 100, 200}, conventions::unreal, conventions::unity) == Point<float>{1, 2, 5});
static_assert(convert(Point<double>{0, 0, -5}, conventions::bevy, conventions::unity) == Point<double>{0, 0, 5});
static_assert(convert(Normal<double>{0, 0, 1}, conventions::unreal, conventions::gltf) == Normal<double>{0, 1, 0});
static_assert(texture_coordinates<float>({64, 32}, {256, 256}, TextureOrigin::Top) == Vector2<float>{0.25, 0.125});
static_assert(texture_coordinates<float>({64, 32}, {256, 256}, TextureOrigin::Bottom) == Vector2<float>{0.25, 0.875});
static_assert(!find_convention("maya"));

TEST(ConventionTable, PutsOnePlaceWhereEachProgramDoes) {
    struct Row {
        std::string_view name;
        Point<double> one_right_two_up_three_forward;
        Hand hand = Hand::Right;
    };
    for (const auto& [name, expected, hand] :
         {Row{"gltf", {1, 2, -3}}, Row{"opengl", {1, 2, -3}}, Row{"bevy", {1, 2, -3}}, Row{"godot", {1, 2, -3}},
          Row{"unity", {1, 2, 3}, Hand::Left}, Row{"unreal", {300, 100, 200}, Hand::Left}, Row{"blender", {1, 3, 2}},
          Row{"opencv", {1, -2, 3}}, Row{"ros", {3, -1, 2}}}) {
        const Convention convention = required(find_convention(name));
        EXPECT_TRUE(is_close(convert(Point<double>{1, 2, -3}, conventions::gltf, convention), expected)) << name;
        EXPECT_EQ(hand_of(convention), hand) << name;
    }
}

GLIMT_TEST_BOTH_PRECISIONS(Conventions);

TYPED_TEST(Conventions, ConvertingCommutesWithMoving) {
    using F = TypeParam;
    Dice<F> dice;
    for (const Convention& from : conventions::known) {
        for (const Convention& to : conventions::known) {
            const auto carry = [&](auto value) { return convert(value, from, to); };
            const double limit = tolerance<F> * to.units_per_metre / from.units_per_metre;
            const Quaternion<F> q = dice.rotation();
            const Frame<F> frame = dice.affine_map();
            const Point<F> p = dice.point();
            ASSERT_TRUE(is_close(rotate(carry(q), as<Vector>(carry(p))), carry(rotate(q, as<Vector>(p))), limit));
            ASSERT_TRUE(is_close(to_world(carry(frame), carry(p)), carry(to_world(frame, p)), limit));
            ASSERT_TRUE(is_close(to_world(conversion<F>(from, to), p), carry(p), limit));
            const Frame<F> pose = look_at(frame.origin, p, cast<F>(from.up), hand_of(from)).pose;
            const Frame<F> twin = look_at(carry(frame.origin), carry(p), cast<F>(to.up), hand_of(to)).pose;
            ASSERT_TRUE(is_close(convert_pose(pose, from, to), twin, tolerance<F>));
        }
    }
}

TYPED_TEST(Conventions, AimingGivesYawAndPitch) {
    using F = TypeParam;
    const auto aim = [](Vector<F> direction, const Convention& convention) {
        const auto [yaw, pitch, roll] = angles_towards(direction, convention);
        return std::array{yaw, pitch, roll};
    };
    for (const Convention& convention : {conventions::ros, conventions::unreal}) {
        EXPECT_TRUE(is_close(aim({3, 4, 0}, convention), {53.130, 0, 0}, 1e-3));
        EXPECT_TRUE(is_close(aim({3, 4, 5}, convention), {53.130, 45, 0}, 1e-3));
        EXPECT_TRUE(is_close(aim({0, 0, -2}, convention), {0, -90, 0}));
        EXPECT_TRUE(is_close(aim({}, convention), {0, 0, 0}));
    }
}

TYPED_TEST(Conventions, TurnsHaveTheirStatedSense) {
    using F = TypeParam;
    for (const Convention& convention : conventions::known) {
        const auto camera = [&](YawPitchRoll<F> angles) {
            return to_basis(angles, convention) * rest_axes<F>(convention);
        };
        EXPECT_TRUE(
            is_close(camera({.yaw = 90}).z, hand_of(convention) == Hand::Left ? convention.right : -convention.right));
        EXPECT_TRUE(is_close(camera({.pitch = 90}).z, convention.up));
        EXPECT_TRUE(is_close(camera({.roll = 90}).x, -convention.up));
    }
    // ROS's own pitch is about +y, to the left, so it lowers the view. GLM takes x, y, z and applies them in that
    // order.
    const glm::dquat oracle(glm::radians(glm::dvec3(50, -20, 30)));
    EXPECT_TRUE(is_close(to_quaternion(to_basis(YawPitchRoll<F>{30, 20, 50}, conventions::ros)), oracle, tolerance<F>));
}

TYPED_TEST(Conventions, AnglesSurviveARoundTrip) {
    using F = TypeParam;
    Dice<F> dice;
    for (const Convention& convention : conventions::known) {
        for (int i = 0; i < 30; ++i) {
            const YawPitchRoll<F> given{dice.between(-179, 179), dice.between(-80, 80), dice.between(-179, 179)};
            const auto [yaw, pitch, roll] = to_yaw_pitch_roll(to_basis(given, convention), convention);
            ASSERT_TRUE(is_close({yaw, pitch, roll}, {given.yaw, given.pitch, given.roll}, 180 * tolerance<F>));
            const Basis<F> steep =
                to_basis(YawPitchRoll<F>{given.yaw, 90 - std::ldexp(F(1), -2 * i), given.roll}, convention);
            ASSERT_TRUE(is_close(to_basis(to_yaw_pitch_roll(steep, convention), convention), steep, tolerance<F>));
        }
    }
}

TYPED_TEST(Conventions, GimbalLockPutsRollIntoYaw) {
    using F = TypeParam;
    // Looking up in a right-handed world, a clockwise roll is a turn to the left; looking down, to the right.
    for (const double side : {1, -1}) {
        const Basis<F> locked = to_basis(YawPitchRoll<F>{30, F(90 * side), 20}, conventions::gltf);
        const auto [yaw, pitch, roll] = to_yaw_pitch_roll(locked, conventions::gltf);
        EXPECT_TRUE(is_close({yaw, pitch, roll}, {30 + 20 * side, 90 * side, 0}, 180 * tolerance<F>));
    }
}

}  // namespace
}  // namespace glimt::test
