#include <glimt/geometry/distance.h>

#include "math/helpers.h"

namespace glimt::test {
namespace {

static_assert(closest_point(StraightLine<float>{{1, 0, 0}, {0, 2, 0}}, {4, -7, 4}) == Point<float>{1, -7, 0});
static_assert(closest_point(StraightLine<float>{{1, 0, 0}, {}}, {4, -7, 4}) == Point<float>{1, 0, 0});
static_assert(closest_point(Plane<float>{{0, 1, 0}, 2}, {4, -7, 4}) == Point<float>{4, 2, 4});

GLIMT_TEST_BOTH_PRECISIONS(Distances);

TYPED_TEST(Distances, SegmentsEndAtTheirEnds) {
    using F = TypeParam;
    const LineSegment<F> segment{{1, 0, 0}, {5, 0, 0}};
    EXPECT_TRUE(is_close({distance(segment, Point<F>{-2, 4, 0}), distance(segment, Point<F>{2, 0, 7}),
                          distance(segment, Point<F>{6, 0, 0})},
                         {5, 7, 1}));
    EXPECT_TRUE(is_close(distance(LineSegment<F>{}, Point<F>{3, 4, 0}), 5));
}

TYPED_TEST(Distances, BoxesAndSpheresAreSolid) {
    using F = TypeParam;
    const Box<F> box{{0, 0, 0}, {1, 2, 3}};
    EXPECT_TRUE(is_close({distance(box, Point<F>{4, -4, 1}), distance(box, Point<F>{0.5, 1, 1})}, {5, 0}));
    EXPECT_EQ(distance(Box<F>{}, Point<F>{}), infinity<F>);
    const Sphere<F> sphere{{1, 0, 0}, 2};
    EXPECT_TRUE(is_close(closest_point(sphere, {1, 7, 0}), {1, 2, 0}));
    EXPECT_TRUE(is_close({distance(sphere, sphere.center), signed_distance(sphere, sphere.center)}, {0, -2}));
}

TYPED_TEST(Distances, NoPartOfATriangleIsNearerThanItsClosestPoint) {
    using F = TypeParam;
    Dice<F> dice;
    for (int i = 0; i < 2000; ++i) {
        Triangle<F> triangle{dice.point(), dice.point(), dice.point()};
        auto& [a, b, c] = triangle;
        if (i % 4 == 0) c = mix(a, b, dice.between(-1, 2));
        if (i % 50 == 0) b = a;
        const Point<F> p = dice.point(), q = closest_point(triangle, p);
        // A point of a convex set is the closest when the whole set lies behind it, as seen from p.
        for (const Point<F>& corner : {a, b, c}) ASSERT_LT(dot(p - q, corner - q), tolerance<F>);
        const F pieces = area(Triangle<F>{q, a, b}) + area(Triangle<F>{q, b, c}) + area(Triangle<F>{q, c, a});
        ASSERT_TRUE(is_close(pieces, area(triangle), tolerance<F>));
        ASSERT_TRUE(is_close(distance(Box<F>{min(a, min(b, c)), max(a, max(b, c))}, q), 0, tolerance<F>));
        const Frame<F> move = dice.rigid_motion();
        ASSERT_TRUE(is_close(distance(to_world(move, triangle), to_world(move, p)), distance(p, q), tolerance<F>));
    }
}

}  // namespace
}  // namespace glimt::test
