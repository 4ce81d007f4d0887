#include <glimt/math/angle.h>

#include "math/glm_oracle.h"
#include "math/helpers.h"

namespace glimt::test {
namespace {

template <class A, class B>
concept Addable = requires(A a, B b) { a + b; };
static_assert(Addable<Point<float>, Vector<float>>);
static_assert(!Addable<Point<float>, Point<float>> && !Addable<Normal<float>, Vector<float>>);

static_assert(dot(Vector<double>{1, 2, 3}, Normal<double>{4, -5, 6}) == 12);
static_assert(cross(Vector<double>{1, 2, 3}, Vector<double>{4, 5, 6}) == Vector<double>{-3, 6, -3});
static_assert(triple_product<float>({2, 0, 0}, {0, 3, 0}, {1, 1, 4}) == 24);
static_assert(torque<float>({1, 1, 1}, {3, 1, 1}, {0, 10, 0}) == Vector<float>{0, 0, 20});
static_assert(projection<float>({3, 4, 5}, {0, 2, 0}) == Vector<float>{0, 4, 0});
static_assert(rejection<float>({3, 4, 5}, {0, 2, 0}) == Vector<float>{3, 0, 5});
static_assert(rejection<float>({3, 4, 5}, {}) == Vector<float>{3, 4, 5});
static_assert(perpendicular(Vector2<float>{2, 1}) == Vector2<float>{-1, 2});
static_assert(cross(Vector2<float>{2, 1}, Vector2<float>{-1, 2}) == 5);
static_assert(to_degrees(pi<double>) == 180 && to_radians(90.0) == pi<double> / 2);

GLIMT_TEST_BOTH_PRECISIONS(Vectors);

TYPED_TEST(Vectors, NormalizingIsGuarded) {
    using F = TypeParam;
    EXPECT_TRUE(is_close(normalize(Vector<F>{3, 0, 4}), {0.6, 0, 0.8}, tolerance<F>));
    EXPECT_TRUE(is_close(normalize(Vector<F>{}), {0, 0, 0}));
    EXPECT_TRUE(is_close(normalize(Vector<F>{}, {0, 1, 0}), {0, 1, 0}));
    for (const F scale : {std::numeric_limits<F>::denorm_min(), F(1), std::numeric_limits<F>::max() / 4})
        EXPECT_TRUE(is_close(direction_of(Vector<F>{3, 0, 4} * scale), {0.6, 0, 0.8}, tolerance<F>));
    EXPECT_TRUE(is_close(direction_of(Vector<F>{infinity<F>, 0, 0}, {0, 1, 0}), {0, 1, 0}));
}

TYPED_TEST(Vectors, AnglesStayPreciseWhenTiny) {
    using F = TypeParam;
    const Vector<F> x{2, 0, 0};
    EXPECT_TRUE(is_close(angle_between(x, Vector<F>{-3, 3, 0}), 0.75 * pi<double>, tolerance<F>));
    EXPECT_TRUE(is_close(angle_between(x, Vector<F>{1, F(1e-10), 0}), 1e-10, 1e-10 * tolerance<F>));
    EXPECT_TRUE(is_close({angle_between(x, -x), angle_between(x, Vector<F>{})}, {pi<F>, 0}));
}

TYPED_TEST(Vectors, ReflectionAndRefractionMatchGlm) {
    using F = TypeParam;
    Dice<F> dice;
    for (int i = 0; i < 300; ++i) {
        const Vector<F> v = dice.direction(), n = direction_of(v + dice.direction());
        const F eta = dice.between(1.1, 2);
        ASSERT_TRUE(is_close(reflect(v, n), glm::reflect(to_glm(-v), to_glm(n)), tolerance<F>));
        ASSERT_TRUE(is_close(refract(v, n, eta), glm::refract(to_glm(-v), to_glm(n), 1.0 / eta), tolerance<F>));
    }
}

TYPED_TEST(Vectors, TotalInternalReflectionGivesZero) {
    using F = TypeParam;
    const Normal<F> n{0, 0, 1};
    EXPECT_TRUE(is_close(refract(Vector<F>{F(0.6), 0, F(0.8)}, n, 0.75), {-0.8, 0, -0.6}, tolerance<F>));
    EXPECT_TRUE(is_close(refract(Vector<F>{F(0.8), 0, F(0.6)}, n, 0.75), {0, 0, 0}));
}

}  // namespace
}  // namespace glimt::test
