#include <glimt/math/matrix.h>
#include <glimt/math/trs.h>

#include "math/glm_oracle.h"
#include "math/helpers.h"

namespace glimt::test {
namespace {

constexpr std::array<double, 16> shift_by_rows{1, 0, 0, 7, 0, 1, 0, 8, 0, 0, 1, 9, 0, 0, 0, 1};
constexpr std::array<double, 16> shift_by_columns{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 7, 8, 9, 1};
static_assert(to_columns(from_rows(shift_by_rows)) == shift_by_columns);
static_assert(to_rows(from_columns(shift_by_columns)) == shift_by_rows);
static_assert(divide_by_w(from_rows(shift_by_rows) * homogeneous<double>({1, 1, 1})) == Point<double>{8, 9, 10});
static_assert(divide_by_w<float>({2, 4, 6, 2}) == Point<float>{1, 2, 3} && !divide_by_w<float>({2, 4, 6, 0}));
static_assert(!to_frame(from_columns(shift_by_rows)), "a transposed translation is not affine");

GLIMT_TEST_BOTH_PRECISIONS(Matrices);

TYPED_TEST(Matrices, AlgebraMatchesGlm) {
    using F = TypeParam;
    Dice<F> dice;
    for (int i = 0; i < 200; ++i) {
        std::array<F, 16> numbers{};
        for (F& number : numbers) number = dice.between(-1, 1);
        const Matrix4<F> a = from_rows(numbers), b = to_matrix(dice.affine_map());
        const double volume = glm::determinant(to_glm(a));
        ASSERT_TRUE(is_close(a * b, from_glm(to_glm(a) * to_glm(b)), tolerance<F>));
        ASSERT_TRUE(is_close(determinant(a), volume, tolerance<F>));
        ASSERT_TRUE(is_close(inverse(a), from_glm(glm::inverse(to_glm(a))), tolerance<F> / min(square(volume), 1)));
    }
}

TYPED_TEST(Matrices, OnlySingularOnesLackAnInverse) {
    using F = TypeParam;
    std::array<F, 16> tenths{};
    for (size_t i = 0; i < 16; ++i) tenths[i] = F(0.1) * F(i + 1);
    EXPECT_FALSE(inverse(from_rows(tenths)));
    EXPECT_FALSE(inverse(from_rows<F>({})));
    const F tiny = 0x1p-60;
    const Frame<F> speck{{0x1p30, 0, 0}, scaling<F>({tiny, tiny, tiny})};
    EXPECT_TRUE(is_close(to_frame(required(inverse(to_matrix(speck)))),
                         {-0x1p90, 0, 0, 0x1p60, 0, 0, 0, 0x1p60, 0, 0, 0, 0x1p60}));
}

TYPED_TEST(Matrices, PlacementScalesThenRotatesThenTranslates) {
    using F = TypeParam;
    const Quaternion<F> quarter = to_quaternion(AxisAngle<F>{{0, 0, 1}, 90});
    EXPECT_TRUE(is_close(to_world(compose(Trs<F>{{10, 5, 0}, quarter, {2, 2, 2}}), Point<F>{1, 0, 0}), {10, 7, 0}));
    EXPECT_TRUE(is_close(to_world(compose(Trs<F>{{10, 5, 0}, quarter, {2, 3, 4}}), Point<F>{1, 1, 1}), {7, 7, 4},
                         tolerance<F>));
}

TYPED_TEST(Matrices, DecomposingUndoesComposing) {
    using F = TypeParam;
    Dice<F> dice;
    for (int i = 0; i < 270; ++i) {
        // Every mix of negative, zero and positive scales.
        const auto sign = [&](int digit) { return F((i / digit) % 3 - 1); };
        const Vector<F> signs{sign(1), sign(3), sign(9)};
        const Frame<F> frame = compose(Trs<F>{dice.vector(), dice.rotation(), to_world(scaling(signs), dice.sizes())});
        const auto [parts, shear] = decompose(frame);
        ASSERT_TRUE(is_close(compose(parts), frame, tolerance<F>));
        ASSERT_TRUE(shear < tolerance<F> && parts.scale.y > -tolerance<F> && parts.scale.z > -tolerance<F>);
    }
}

TYPED_TEST(Matrices, DecomposingReportsShear) {
    using F = TypeParam;
    EXPECT_TRUE(is_close(decompose(Frame<F>{.axes = {.y = {3, 4, 0}}}).shear, 0.6, tolerance<F>));
    EXPECT_TRUE(is_close(decompose(Frame<F>{.axes = {.z = {0, 4, 3}}}).shear, 0.8, tolerance<F>));
}

}  // namespace
}  // namespace glimt::test
