#include <glimt/geometry/triangle.h>
#include <glimt/geometry/watertight.h>
#include <glimt/geometry/woop.h>

#include "math/helpers.h"

namespace glimt::test {
namespace {

template <class F>
std::array<TriangleHit<F>, 3> three_ways(const Ray<F>& ray, const Triangle<F>& triangle, Same<F> t_min = 0,
                                         Same<F> t_max = infinity<F>) {
    return {intersect_moller_trumbore(ray, triangle, t_min, t_max),
            intersect_plane_and_edges(ray, triangle, t_min, t_max), intersect_watertight(ray, triangle, t_min, t_max)};
}

template <class F>
std::array<F, 4> t_and_weights(const TriangleHit<F>& hit) {
    return {hit.t, hit.weights.w0, hit.weights.w1, hit.weights.w2};
}

template <class F>
int count_found(const std::array<TriangleHit<F>, 3>& hits) {
    return int{hits[0].found} + int{hits[1].found} + int{hits[2].found};
}

template <class F>
constexpr Triangle<F> wedge{{0, 0, 0}, {4, 0, 0}, {0, 2, 0}};

static_assert(interpolate(Barycentric<float>{0.5, 0.25, 0.25}, 2.0f, 4.0f, 8.0f) == 4);
static_assert(interpolate<float, Vector2<float>>({0.5, 0.25, 0.25}, {0, 0}, {4, 0}, {4, 8}) == Vector2<float>{2, 2});

GLIMT_TEST_BOTH_PRECISIONS(Triangles);

TYPED_TEST(Triangles, HaveAnAreaAndAFrontThatSurvivesMirroring) {
    using F = TypeParam;
    EXPECT_TRUE(is_close(area(wedge<F>), 4));
    EXPECT_TRUE(is_close(unit_normal(wedge<F>), {0, 0, 1}));
    EXPECT_TRUE(is_close(unit_normal(to_world(Frame<F>{{}, scaling<F>({-1, 1, 1})}, wedge<F>)), {0, 0, 1}));
    EXPECT_TRUE(is_close(unit_normal(Triangle<F>{}), {0, 0, 0}));
}

TYPED_TEST(Triangles, HitsTellTheSideAndCanBeCulled) {
    using F = TypeParam;
    for (const F side : {F(1), F(-1)}) {
        for (const TriangleHit<F>& hit : three_ways(Ray<F>{{2, 0.25, 6 * side}, {0, 0, -2 * side}}, wedge<F>)) {
            EXPECT_TRUE(is_close(t_and_weights(hit), {3, 0.375, 0.5, 0.125}));
            EXPECT_TRUE(hit.found && hit.front == (side > 0) && cull_backfaces(hit).found == (side > 0));
        }
    }
}

TYPED_TEST(Triangles, EdgesAndTheEndOfTheRangeCount) {
    using F = TypeParam;
    const Ray<F> at_edge{{2, 1, 3}, {0, 0, -1}};
    EXPECT_EQ(count_found(three_ways(at_edge, wedge<F>, 0, 3)), 3);
    EXPECT_EQ(count_found(three_ways(at_edge, wedge<F>, 0, 2)), 0);
    EXPECT_EQ(count_found(three_ways(at_edge, wedge<F>, 3)), 0);
}

TYPED_TEST(Triangles, AMissStillLocatesThePlane) {
    using F = TypeParam;
    const TriangleHit<F> hit = intersect_moller_trumbore(Ray<F>{{8, 1, 3}, {0, 0, -1}}, wedge<F>);
    EXPECT_FALSE(hit.found);
    EXPECT_TRUE(is_close(t_and_weights(hit), {3, -1.5, 2, 0.5}));
}

TYPED_TEST(Triangles, DegenerateInputMissesWithoutNans) {
    using F = TypeParam;
    const Ray<F> down{{1, 0, 1}, {0, 0, -1}};
    for (const auto& hits :
         {three_ways(Ray<F>{{-1, 1, 0}, {1, 0, 0}}, wedge<F>), three_ways(Ray<F>{{1, 1, 1}, {}}, wedge<F>),
          three_ways(Ray<F>{{1, 1, 1}, {1, 0, -std::numeric_limits<F>::denorm_min()}}, wedge<F>),
          three_ways(down, Triangle<F>{{}, {1, 0, 0}, {2, 0, 0}}), three_ways(down, Triangle<F>{})}) {
        EXPECT_EQ(count_found(hits), 0);
        EXPECT_TRUE(is_close(t_and_weights(hits[0]), {0, 1, 0, 0}));
        EXPECT_TRUE(is_close(t_and_weights(hits[1]), {0, 1, 0, 0}));
    }
}

TYPED_TEST(Triangles, AllThreeTestsFindThePointAimedAt) {
    using F = TypeParam;
    Dice<double> dice;
    int inside_count = 0;
    for (int i = 0; i < 3000; ++i) {
        const Triangle<double> triangle{dice.point(), dice.point(), dice.point()};
        const double w1 = dice.between(-0.3, 1), w2 = dice.between(-0.3, 1), w0 = 1 - w1 - w2, t = dice.between(0.5, 3);
        const Vector<double> direction = dice.direction();
        const double facing = dot(direction, area_normal(triangle)), margin = min(w0, min(w1, w2));
        if (abs(facing) < 0.1 || abs(margin) < 1e-3) continue;
        const Ray<double> ray{interpolate<double>({w0, w1, w2}, triangle.a, triangle.b, triangle.c) - direction * t,
                              direction};
        // None of the answers depends on where the pair stands, or on its size.
        const double size = std::ldexp(1, 20 * (i % 3 - 1));
        const Frame<double> move = Frame<double>{{}, scaling<double>({size, size, size})} * dice.rigid_motion();
        for (const TriangleHit<F>& hit : three_ways(cast<F>(to_world(move, ray)), cast<F>(to_world(move, triangle)))) {
            ASSERT_EQ(hit.found, margin > 0);
            if (!hit.found) continue;
            ASSERT_TRUE(is_close(t_and_weights(hit), {t, w0, w1, w2}, tolerance<F> / abs(facing)));
            ASSERT_EQ(hit.front, facing < 0);
            ++inside_count;
        }
    }
    EXPECT_GT(inside_count, 1000);
}

TYPED_TEST(Triangles, OnlyTheWatertightTestsNeverLeak) {
    using F = TypeParam;
    Dice<F> dice;
    std::array<int, 4> leaks{};
    for (int i = 0; i < 3000; ++i) {
        const Frame<F> frame = dice.affine_map();
        const auto corner = [&](F x, F y, F z) { return to_world(frame, Point<F>{x, y, z}); };
        const Point<F> a = corner(1, 1, 1), b = corner(1, -1, -1), c = corner(-1, 1, -1), d = corner(-1, -1, 1);
        const Point<F> target = i % 2 == 0 ? b : mix(b, c, dice.between(0, 1)),
                       inside = frame.origin + dice.vector() / 8;
        std::array<bool, 4> caught{};
        for (const Triangle<F>& face :
             {Triangle<F>{a, b, c}, Triangle<F>{a, d, b}, Triangle<F>{a, c, d}, Triangle<F>{b, d, c}}) {
            const auto hits = three_ways(Ray<F>{inside, target - inside}, face);
            for (size_t way = 0; way < 3; ++way) caught[way] = caught[way] || hits[way].found;
            caught[3] = caught[3] || intersect_woop(Ray<F>{inside, target - inside}, face).found;
        }
        for (size_t way = 0; way < 4; ++way) leaks[way] += caught[way] ? 0 : 1;
    }
    EXPECT_GT(leaks[0], 0) << "these rays are too easy";
    EXPECT_EQ(leaks[2] + leaks[3], 0);
}

}  // namespace
}  // namespace glimt::test
