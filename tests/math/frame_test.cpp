#include <glimt/math/frame.h>

#include "math/glm_oracle.h"
#include "math/helpers.h"

namespace glimt::test {
namespace {

static_assert(inverse(scaling<double>({2, 4, -8})).value_or(Basis<double>{}).z.z == -0.125);
static_assert(mirrors(scaling<float>({1, -1, 1})) && !mirrors(scaling<float>({1, -1, -1})));

template <class F>
testing::AssertionResult is_orthonormal(const Basis<F>& axes) {
    return is_close(transpose(axes) * axes, Basis<F>{}, tolerance<F>);
}

GLIMT_TEST_BOTH_PRECISIONS(Frames);

TYPED_TEST(Frames, ChildrenFollowTheirParent) {
    using F = TypeParam;
    Frame<F> parent{.origin = {10, 5, 0}};
    const Frame<F> child{.origin = {0, 2, 1}}, grandchild{.origin = {0, 1, 0}};
    EXPECT_TRUE(is_close((parent * child).origin, {10, 7, 1}));
    const Frame<F> turned{parent.origin, rotation_degrees<F>({0, 0, 1}, 90)};
    EXPECT_TRUE(is_close((turned * child).origin, {8, 5, 1}));
    EXPECT_TRUE(is_close((turned * child * grandchild).origin, {7, 5, 1}));
    parent.origin.x += 1;
    EXPECT_TRUE(is_close((parent * child).origin, {11, 7, 1}));
}

TYPED_TEST(Frames, RotationsMatchGlm) {
    using F = TypeParam;
    Dice<F> dice;
    for (int i = 0; i < 200; ++i) {
        const Vector<F> axis = dice.vector();
        const F degrees = dice.between(-400, 400);
        const glm::dmat4 expected = glm::rotate(glm::dmat4(1), glm::radians(double{degrees}), to_glm(axis));
        ASSERT_TRUE(
            is_close(to_matrix(Frame<F>{{}, rotation_degrees(axis, degrees)}), from_glm(expected), tolerance<F>));
    }
    EXPECT_TRUE(is_close(rotation_degrees<F>({0, 49, 0}, -270), {0, 0, -1, 0, 1, 0, 1, 0, 0}));
    EXPECT_TRUE(is_close(rotation_degrees<F>({}, 30), Basis<F>{}));
}

TYPED_TEST(Frames, InverseAndToLocalUndoToWorld) {
    using F = TypeParam;
    Dice<F> dice;
    for (int i = 0; i < 200; ++i) {
        const Frame<F> affine = dice.affine_map(), rigid = dice.rigid_motion();
        const Point<F> p = dice.point();
        ASSERT_TRUE(is_close(required(inverse(affine)) * affine, Frame<F>{}, tolerance<F>));
        ASSERT_TRUE(is_close(to_local(rigid, to_world(rigid, p)), p, tolerance<F>));
    }
}

TYPED_TEST(Frames, SingularityDoesNotDependOnScale) {
    using F = TypeParam;
    const Basis<F> turn = rotation_degrees<F>({1, 2, 3}, 40);
    const Basis<F> flat{turn.x, turn.y, turn.x * F(0.3) + turn.y * F(0.7)};
    for (const F s : {F(1e-30), F(1), F(1e30)}) {
        const Basis<F> stretch = turn * scaling<F>({s, s, s});
        EXPECT_TRUE(is_close(stretch * required(inverse(stretch)), Basis<F>{}, tolerance<F>));
        EXPECT_FALSE(inverse(flat * scaling<F>({s, s, s})));
    }
    const Basis<F> needle = scaling<F>({1, F(1e-12), F(1e-12)}) * turn;
    EXPECT_TRUE(is_close(required(inverse(needle)) * needle, Basis<F>{}, tolerance<F>));
    for (const F bad : {F(0), std::numeric_limits<F>::denorm_min(), infinity<F>, std::numeric_limits<F>::quiet_NaN()})
        EXPECT_FALSE(inverse(scaling<F>({1, bad, 1})));
}

TYPED_TEST(Frames, NormalsTransformByTheInverseTranspose) {
    using F = TypeParam;
    Dice<F> dice;
    for (int i = 0; i < 200; ++i) {
        const Frame<F> frame = dice.affine_map();
        const Normal<F> n = as<Normal>(dice.direction());
        const glm::dmat3 oracle = glm::transpose(glm::inverse(glm::dmat3(to_glm(to_matrix(frame)))));
        ASSERT_TRUE(is_close(normalize(to_world(frame.axes, n)), glm::normalize(oracle * to_glm(n)), tolerance<F>));
    }
}

TYPED_TEST(Frames, BasisAroundAnyDirectionIsRightHanded) {
    using F = TypeParam;
    Dice<F> dice;
    for (int i = 0; i < 200; ++i) {
        const Vector<F> z = i == 0 ? Vector<F>{0, 0, -1} : dice.direction();
        const Basis<F> axes = basis_around(z);
        ASSERT_TRUE(is_orthonormal(axes));
        ASSERT_TRUE(is_close(cross(axes.x, axes.y), z, tolerance<F>));
    }
}

TYPED_TEST(Frames, OrthonormalizingKeepsTheFirstAxisAndTheHand) {
    using F = TypeParam;
    EXPECT_TRUE(is_close(orthonormalize(Basis<F>{{0, 2, 0}, {3, 5, 0}, {1, 1, 7}}), {0, 1, 0, 1, 0, 0, 0, 0, 1}));
    const Vector<F> v{1, 2, 3};
    for (const Basis<F>& axes : {Basis<F>{{}, {}, {}}, Basis<F>{v, v * F(0.7), -v}, Basis<F>{{}, v, -v}})
        EXPECT_TRUE(is_orthonormal(orthonormalize(axes)));
}

TYPED_TEST(Frames, LookAtIsUnmirroredInEitherHand) {
    using F = TypeParam;
    EXPECT_TRUE(is_close(look_at<F>({}, {0, 0, -3}, {0, 1, 0}).pose.axes, {1, 0, 0, 0, -1, 0, 0, 0, -1}));
    EXPECT_TRUE(is_close(look_at<F>({}, {0, 0, 3}, {0, 1, 0}, Hand::Left).pose.axes, {1, 0, 0, 0, -1, 0, 0, 0, 1}));
    EXPECT_FALSE(look_at<F>({0, 0, 2}, {F(1e-5), 0, 0}, {0, 0, F(1e-20)}).used_fallback);
}

TYPED_TEST(Frames, LookingAlongUpFallsBack) {
    using F = TypeParam;
    for (const Point<F> eye : {Point<F>{0, 0, 2}, Point<F>{F(1e-7), F(1e-7), 2}, Point<F>{0, 0, -2}}) {
        const Aim<F> aim = look_at<F>(eye, {}, {0, 0, 1});
        EXPECT_TRUE(aim.used_fallback && is_orthonormal(aim.pose.axes) && !mirrors(aim.pose.axes));
        EXPECT_TRUE(is_close(aim.pose.axes.z, as<Vector>(eye) / -2, tolerance<F>));
    }
    EXPECT_TRUE(is_close(look_at<F>({0, 0, 2}, {}, {0, 0, 1}, Hand::Right, {1, 0, 0}).pose.axes.y, {-1, 0, 0}));
    const Aim<F> aimless = look_at<F>({}, {}, {0, 1, 0});
    EXPECT_TRUE(aimless.used_fallback && is_orthonormal(aimless.pose.axes));
    EXPECT_TRUE(is_close(aimless.pose.axes.y, {0, -1, 0}));
}

}  // namespace
}  // namespace glimt::test
