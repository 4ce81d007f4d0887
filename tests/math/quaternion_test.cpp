#include <glimt/math/quaternion.h>

#include "math/glm_oracle.h"
#include "math/helpers.h"

namespace glimt::test {
namespace {

template <class F>
Quaternion<F> about_z(F degrees) {
    return to_quaternion(AxisAngle<F>{{0, 0, 1}, degrees});
}

GLIMT_TEST_BOTH_PRECISIONS(Quaternions);

TYPED_TEST(Quaternions, HalfOfAQuarterTurn) {
    using F = TypeParam;
    EXPECT_TRUE(is_close(about_z<F>(90), {0, 0, 0.70711, 0.70711}, 1e-5));
    EXPECT_TRUE(is_close(slerp({}, about_z<F>(90), 0.5), {0, 0, 0.38268, 0.92388}, 1e-5));
    EXPECT_TRUE(is_close(nlerp({}, about_z<F>(90), 0.5), {0, 0, 0.38268, 0.92388}, 1e-5));
    EXPECT_TRUE(is_close(angle_between(about_z<F>(20), about_z<F>(290)), pi<double> / 2, tolerance<F>));
}

TYPED_TEST(Quaternions, InterpolationTakesTheShortWay) {
    using F = TypeParam;
    EXPECT_TRUE(is_close(to_basis(slerp(about_z<F>(350), about_z<F>(10), 0.5)), Basis<F>{}, tolerance<F>));
    EXPECT_TRUE(is_close(to_basis(nlerp(about_z<F>(350), about_z<F>(10), 0.5)), Basis<F>{}, tolerance<F>));
    const Quaternion<F> q = about_z<F>(70);
    EXPECT_TRUE(is_close(slerp(q, -q, 0.5), q, tolerance<F>));
    EXPECT_TRUE(is_close(angle_between(q, -q), 0));
}

TYPED_TEST(Quaternions, AlgebraMatchesGlm) {
    using F = TypeParam;
    Dice<F> dice;
    for (int i = 0; i < 300; ++i) {
        const Quaternion<F> a = dice.rotation(), b = dice.rotation();
        const Vector<F> v = dice.vector();
        const F t = dice.between(0, 1);
        ASSERT_TRUE(is_close(a * b, to_glm(a) * to_glm(b), tolerance<F>));
        ASSERT_TRUE(is_close(rotate(a, v), to_glm(a) * to_glm(v), tolerance<F>));
        ASSERT_TRUE(
            is_close(to_matrix(Frame<F>{{}, to_basis(a * F(-3))}), from_glm(glm::mat4_cast(to_glm(a))), tolerance<F>));
        ASSERT_TRUE(is_close(slerp(a, b, t), glm::slerp(to_glm(a), to_glm(b), double{t}), tolerance<F>));
    }
}

TYPED_TEST(Quaternions, RoundTripsKeepTheRotation) {
    using F = TypeParam;
    Dice<F> dice;
    for (int i = 0; i < 300; ++i) {
        // Half turns have w = 0, where the trace alone says nothing of the axis.
        const Quaternion<F> q = i % 3 == 0 ? to_quaternion(AxisAngle<F>{dice.vector(), 180}) : dice.rotation();
        ASSERT_TRUE(is_close(to_basis(to_quaternion(to_basis(q))), to_basis(q), tolerance<F>));
        ASSERT_TRUE(is_close(to_quaternion(to_axis_angle(q)), q.w < 0 ? -q : q, tolerance<F>));
    }
}

TYPED_TEST(Quaternions, ZeroIsNoRotation) {
    using F = TypeParam;
    const Quaternion<F> zero{0, 0, 0, 0};
    EXPECT_TRUE(is_close(normalize(zero), {0, 0, 0, 1}));
    EXPECT_TRUE(is_close(to_basis(zero), Basis<F>{}));
    EXPECT_TRUE(is_close(to_quaternion(AxisAngle<F>{{}, 90}), {0, 0, 0, 1}));
    EXPECT_TRUE(is_close(to_axis_angle(Quaternion<F>{}).axis, {0, 0, 1}));
}

}  // namespace
}  // namespace glimt::test
