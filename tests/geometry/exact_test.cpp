#include <glimt/geometry/oracle.h>
#include <glimt/geometry/watertight.h>

#include "math/helpers.h"

#include <gmpxx.h>

namespace glimt::test {
namespace {

using Rationals = std::array<mpq_class, 3>;

struct RationalHit {
    mpq_class t;
    Rationals weights;
    bool front;
};

/// Solves origin + t direction = a + u (b - a) + v (c - a) by Cramer's rule, with GMP.
std::optional<RationalHit> solve(const Ray<double>& ray, const Triangle<double>& triangle) {
    const auto minus = [](Point<double> p, Point<double> q) {
        return Rationals{mpq_class(p.x) - q.x, mpq_class(p.y) - q.y, mpq_class(p.z) - q.z};
    };
    const auto determinant_of = [](const Rationals& p, const Rationals& q, const Rationals& r) -> mpq_class {
        return p[0] * (q[1] * r[2] - q[2] * r[1]) - q[0] * (p[1] * r[2] - p[2] * r[1]) +
               r[0] * (p[1] * q[2] - p[2] * q[1]);
    };
    const Rationals back = minus({}, as<Point>(ray.direction)), offset = minus(ray.origin, triangle.a);
    const Rationals ab = minus(triangle.b, triangle.a), ac = minus(triangle.c, triangle.a);
    const mpq_class whole = determinant_of(back, ab, ac);
    if (whole == 0) return std::nullopt;
    const mpq_class u = determinant_of(back, offset, ac) / whole, v = determinant_of(back, ab, offset) / whole;
    if (u < 0 || v < 0 || u + v > 1) return std::nullopt;
    return RationalHit{determinant_of(offset, ab, ac) / whole, {1 - u - v, u, v}, whole > 0};
}

/// Counts misses, and hits on each part.
template <class F>
testing::AssertionResult agrees_with_gmp(const Ray<F>& ray, const Triangle<F>& triangle, F t_min, F t_max,
                                         std::array<int, 4>& counts) {
    const std::optional<RationalHit> right = solve(cast<double>(ray), cast<double>(triangle));
    const ExactTriangleHit<F> exact = intersect_exact(ray, triangle, t_min, t_max);
    const TriangleHit<F> quick = intersect_watertight(ray, triangle, t_min, t_max);
    const bool is_hit = right && right->t > double{t_min} && right->t <= double{t_max};
    ++counts[exact.found ? static_cast<size_t>(exact.part) : 3];
    if (exact.found != is_hit || quick.found != is_hit) return testing::AssertionFailure() << "hit or miss";
    if (!is_hit) return testing::AssertionSuccess();

    const auto& [t, weights, front] = *right;
    if (t > double{exact.t} || t <= double{std::nextafter(exact.t, -infinity<F>)} || quick.t != exact.t)
        return testing::AssertionFailure() << "t";
    if (exact.front != front || quick.front != front) return testing::AssertionFailure() << "side";
    if (static_cast<int>(exact.part) != std::ranges::count_if(weights, [](const mpq_class& w) { return w == 0; }))
        return testing::AssertionFailure() << "part";
    if (max(abs(quick.weights.w1 - exact.weights.w1), abs(quick.weights.w2 - exact.weights.w2)) >
        max(2 * roundoff<F>, F(1e-8)))
        return testing::AssertionFailure() << "estimated weights";
    return is_close(std::array{exact.weights.w0, exact.weights.w1, exact.weights.w2},
                    {weights[0].get_d(), weights[1].get_d(), weights[2].get_d()}, 8 * roundoff<F>);
}

GLIMT_TEST_BOTH_PRECISIONS(ExactTriangles);

TYPED_TEST(ExactTriangles, AgreeWithRationalsOnSmallWholeNumbers) {
    using F = TypeParam;
    Dice<F> dice;
    std::array<int, 4> counts{};
    for (int i = 0; i < 1'000'000; ++i) {
        const auto whole = [&] { return static_cast<F>(dice.below(3 + i % 7)) - 1; };
        const auto point = [&] { return Point<F>{whole(), whole(), whole()}; };
        const Triangle<F> triangle{point(), point(), point()};
        const Point<F> origin = point(), target = i % 2 == 0 ? point() : mix(triangle.a, triangle.b, whole() / 4);
        ASSERT_TRUE(agrees_with_gmp<F>({origin, target - origin}, triangle, whole() - 1, whole() + 1, counts)) << i;
    }
    EXPECT_GT(std::ranges::min(counts), 5000);
}

TYPED_TEST(ExactTriangles, AgreeWithRationalsWithinRoundingOfEdgesAndPlanesAtAnyScale) {
    using F = TypeParam;
    constexpr int most_doublings = std::numeric_limits<F>::max_exponent - 8;
    Dice<F> dice;
    std::array<int, 4> counts{};
    for (int i = 0; i < 40'000; ++i) {
        const int doublings = i % 5 == 0 ? static_cast<int>(dice.below(2 * most_doublings)) - most_doublings : 0;
        const auto point = [&] { return as<Point>(dice.vector() * std::ldexp(F(1), doublings)); };
        const Point<F> a = point(), b = point(), c = i % 7 == 0 ? mix(a, b, dice.between(-1, 2)) : point();
        const Point<F> origin = i % 4 == 0 ? mix(b, c, dice.between(-1, 2)) : point();
        const Point<F> target = i % 3 == 0 ? a : mix(a, b, dice.between(0, 1));
        ASSERT_TRUE(agrees_with_gmp<F>({origin, target - origin}, {a, b, c}, 0, F(1 + i % 2), counts)) << i;
    }
    EXPECT_GT(counts[0], 5000);
    EXPECT_GT(counts[3], 5000);
}

TYPED_TEST(ExactTriangles, RoundTheDistanceOfOrdinaryHitsUp) {
    using F = TypeParam;
    Dice<F> dice;
    std::array<int, 4> counts{};
    for (int i = 0; i < 40'000; ++i) {
        const Point<F> a = as<Point>(dice.vector());
        const F size = std::ldexp(F(1), -(i % 17));
        Triangle<F> triangle{a, a + dice.vector() * size, a + dice.vector() * size};
        if (i % 3 == 0) triangle.b.z = triangle.c.z = a.z;
        const Point<F> target = mix(a, mix(triangle.b, triangle.c, dice.between(0, 1)), dice.between(0, 1));
        const Vector<F> direction = i % 2 == 0 ? dice.vector() : Vector<F>{0, 0, -1};
        const Ray<F> ray{target - direction * std::ldexp(F(1), 8 - i % 61), direction};
        ASSERT_TRUE(agrees_with_gmp<F>(ray, triangle, 0, std::numeric_limits<F>::max(), counts)) << i;
    }
    EXPECT_GT(counts[0], 15000);
}

TYPED_TEST(ExactTriangles, MissWithNumbersThatAreNotFinite) {
    using F = TypeParam;
    for (const F bad : {infinity<F>, std::numeric_limits<F>::quiet_NaN()}) {
        const Triangle<F> good{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}};
        for (const auto& [ray, triangle] :
             {std::pair(Ray<F>{{0, 0, bad}, {0, 0, -1}}, good), std::pair(Ray<F>{{0, 0, 1}, {0, 0, -bad}}, good),
              std::pair(Ray<F>{{0, 0, 1}, {0, 0, -1}}, Triangle<F>{good.a, good.b, {0, bad, 0}})}) {
            EXPECT_FALSE(intersect_exact(ray, triangle).found);
            EXPECT_FALSE(intersect_watertight(ray, triangle).found);
        }
    }
}

/// A ray down the z axis, from z = 1, onto two triangles that share an edge along the y axis. `x` is their third
/// corners'.
RayOracle onto_fold(double first_x, double second_x, double t_max = infinity<double>) {
    RayOracle oracle({{1e-7, 0, 1}, {0, 0, -1}}, t_max);
    oracle.add({{0, -1, 0}, {0, 1, 0}, {first_x, 0, 0}});
    oracle.add({{0, 1, 0}, {0, -1, 0}, {second_x, 0, -1}});
    return oracle;
}

TEST(RayOracles, ExcuseAMissAtASilhouetteButNotThroughAnEdge) {
    EXPECT_EQ(onto_fold(1, 1).grade(std::nullopt).grade, Grade::Excused);
    EXPECT_EQ(onto_fold(-1, -1).grade(std::nullopt).grade, Grade::Right);
    EXPECT_EQ(onto_fold(-1, -1).grade(1).grade, Grade::Excused);
    const Verdict leak = onto_fold(1, -1).grade(std::nullopt);
    EXPECT_EQ(leak.grade, Grade::Leak);
    EXPECT_EQ(leak.triangles.size(), 2U);
}

TEST(RayOracles, JudgeTheDistanceAndTheRange) {
    const RayOracle oracle = onto_fold(1, -1);
    EXPECT_EQ(oracle.nearest(), 1);
    EXPECT_EQ(oracle.grade(1 + 1e-6).grade, Grade::Right);
    EXPECT_EQ(oracle.grade(1.001).grade, Grade::Leak);
    EXPECT_EQ(oracle.grade(0.999).grade, Grade::FalseHit);
    EXPECT_EQ(oracle.grade(-1).grade, Grade::FalseHit);
    EXPECT_EQ(oracle.grade_occlusion(false).grade, Grade::Leak);
    EXPECT_EQ(onto_fold(1, -1, 1 + 1e-7).grade(std::nullopt).grade, Grade::Excused);
    EXPECT_EQ(onto_fold(1, -1, 1 - 1e-7).grade_occlusion(true).grade, Grade::Excused);
    EXPECT_EQ(onto_fold(1, -1, 0.9).grade(1).grade, Grade::FalseHit);
    EXPECT_EQ(onto_fold(1, -1, 0.9).grade_occlusion(true).grade, Grade::FalseHit);
}

}  // namespace
}  // namespace glimt::test
