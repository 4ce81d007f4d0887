#include <glimt/geometry/geometry.h>

#include "math/helpers.h"

namespace glimt::test {
namespace {

static_assert(is_empty(Box<float>{}) && surface_area(Box<float>{}) == 0 && center(Box<float>{}) == Point<float>{});
constexpr Box<double> brick = merge(merge(Box<double>{}, Point<double>{1, 5, 3}), Point<double>{3, 2, 7});
static_assert(center(brick) == Point<double>{2, 3.5, 5} && surface_area(merge(brick, Box<double>{})) == 52);
static_assert(contains(brick, {1, 2, 7}) && !contains(brick, {1, 2, 7.5}) && !contains(Box<float>{}, {}));
static_assert(contains(Sphere<float>{{1, 0, 0}, 5}, {4, 4, 0}) && !contains(Sphere<float>{{1, 0, 0}, 5}, {4, 4, 1}));

template <class F>
std::array<F, 2> ends(const std::optional<Passage<F>>& passage) {
    return {required(passage).entry, required(passage).exit};
}

GLIMT_TEST_BOTH_PRECISIONS(Intersections);

TYPED_TEST(Intersections, PlanesAreHitFromEitherSide) {
    using F = TypeParam;
    const Plane<F> plane = required(plane_through<F>({0, 0, 2}, {3, 0, 2}, Point<F>{0, 5, 2}));
    EXPECT_TRUE(is_close({signed_distance(plane, {7, 7, 5}), signed_distance(plane, {})}, {3, -2}));
    EXPECT_TRUE(is_close(intersect(Ray<F>{{}, {1, 0, 4}}, plane), 0.5));
    EXPECT_TRUE(is_close(intersect(Ray<F>{{0, 0, 5}, {0, 0, -1}}, plane, 0, 3), 3));
    EXPECT_FALSE(intersect(Ray<F>{{0, 0, 5}, {0, 0, -1}}, plane, 0, 2));
    EXPECT_FALSE(intersect(Ray<F>{{0, 0, 2}, {0, 0, 1}}, plane)) << "starts on it";
    EXPECT_FALSE(intersect(Ray<F>{{0, 0, 2}, {1, 0, 0}}, plane)) << "runs within it";
    EXPECT_FALSE(plane_through<F>({}, {1, 1, 1}, Point<F>{2, 2, 2}));
}

TYPED_TEST(Intersections, SpheresGiveTheNearestHitInRange) {
    using F = TypeParam;
    const Sphere<F> sphere{{0, 0, 10}, 5};
    const Ray<F> ray{{3, 0, 0}, {0, 0, 2}};
    EXPECT_TRUE(is_close(intersect(ray, sphere), 3));
    EXPECT_TRUE(is_close(intersect(ray, sphere, 3), 7));
    EXPECT_FALSE(intersect(ray, sphere, 0, 2));
    EXPECT_FALSE(intersect(ray, sphere, 7));
    EXPECT_TRUE(is_close(intersect(Ray<F>{{0, 0, 10}, {1, 0, 0}}, sphere), 5));
    EXPECT_TRUE(is_close(intersect(Ray<F>{{0, 0, 5}, {0, 0, 1}}, sphere), 10));
    EXPECT_TRUE(is_close(intersect(Ray<F>{{5, 0, 0}, {0, 0, 1}}, sphere), 10));
    EXPECT_FALSE(intersect(Ray<F>{{0, 0, 5}, {0, 0, -1}}, sphere)) << "leaves it";
    EXPECT_FALSE(intersect(Ray<F>{{0, 0, 5}, {1, 0, 0}}, sphere)) << "starts on a tangent";
    EXPECT_FALSE(intersect(Ray<F>{{0, 0, 10}, {}}, sphere));
}

TEST(FarSpheres, KeepTheirOutlineInFloat) {
    // The schoolbook discriminant would have to see 0.02 beside 1e10.
    const Sphere<float> sphere{{0, 0, 1e5}, 1};
    EXPECT_TRUE(is_close(intersect(Ray<float>{{0.6f, 0, 0}, {0, 0, 1}}, sphere), 1e5 - 0.8, 0.02));
    EXPECT_TRUE(intersect(Ray<float>{{0.99f, 0, 0}, {0, 0, 1}}, sphere));
    EXPECT_FALSE(intersect(Ray<float>{{1.01f, 0, 0}, {0, 0, 1}}, sphere));
}

TYPED_TEST(Intersections, SlabsCopeWithZerosAndFaces) {
    using F = TypeParam;
    const Box<F> box{{0, 0, 0}, {1, 2, 4}};
    EXPECT_TRUE(is_close(ends(intersect(Ray<F>{{0.5, 1, 6}, {0, -0.0, -2}}, box)), {1, 3}));
    EXPECT_TRUE(is_close(ends(intersect(Ray<F>{{0, 2, -1}, {-0.0, 0, 1}}, box)), {1, 5}));
    EXPECT_TRUE(is_close(ends(intersect(Ray<F>{{0.5, 1, 0}, {0, 0, 1}}, box, 0, 3)), {0, 3}));
    EXPECT_TRUE(is_close(ends(intersect(Ray<F>{{0, 0, 2}, {0, 0, -1}}, Box<F>{{-1, -1, 0}, {1, 1, 0}})), {2, 2}));
    EXPECT_FALSE(intersect(Ray<F>{{0.5, 1, 0}, {0, 0, -1}}, box)) << "leaves a face";
    EXPECT_FALSE(intersect(Ray<F>{{2, 1, -1}, {0, 0, 1}}, box));
    EXPECT_FALSE(intersect(Ray<F>{{0.5, 1, 1}, {}}, box));
    EXPECT_FALSE(intersect(Ray<F>{{}, {1, 1, 1}}, Box<F>{}));
}

TYPED_TEST(Intersections, ARayIsInsideABoxBetweenEntryAndExit) {
    using F = TypeParam;
    Dice<F> dice;
    for (int i = 0; i < 500; ++i) {
        const Box<F> box = merge(merge(Box<F>{}, dice.point()), dice.point());
        const Ray<F> ray{dice.point(), dice.vector()};
        const auto passage = intersect(ray, box);
        for (int step = 1; step < 40; ++step) {
            const F t = F(step) / 16;
            ASSERT_EQ(contains(box, at(ray, t)), passage && passage->entry <= t && t <= passage->exit);
        }
    }
}

TYPED_TEST(Intersections, TransformedBoundsAreThoseOfTheCorners) {
    using F = TypeParam;
    Dice<F> dice;
    for (int i = 0; i < 100; ++i) {
        const Frame<F> frame = dice.affine_map();
        const Point<F> p = dice.point(), q = dice.point();
        Box<F> expected;
        for (const F x : {p.x, q.x})
            for (const F y : {p.y, q.y})
                for (const F z : {p.z, q.z}) expected = merge(expected, to_world(frame, Point<F>{x, y, z}));
        const Box<F> bounds = to_world(frame, Box<F>{min(p, q), max(p, q)});
        ASSERT_TRUE(bounds.min == expected.min && bounds.max == expected.max);
    }
    EXPECT_TRUE(is_empty(to_world(dice.affine_map(), Box<F>{})));
}

}  // namespace
}  // namespace glimt::test
