#include <glimt/geometry/overlap.h>

#include "math/helpers.h"

namespace glimt::test {
namespace {

template <class F>
constexpr Box<F> cube{{-1, -1, -1}, {1, 1, 1}};

static_assert(overlaps(cube<float>, Box<float>{{1, 1, 1}, {2, 2, 2}}));
static_assert(!overlaps(cube<float>, Box<float>{{0, 0, 1.5}, {2, 2, 2}}) && !overlaps(cube<float>, Box<float>{}));
static_assert(overlaps(Sphere<float>{{}, 2}, Sphere<float>{{3, 4, 0}, 3}));
static_assert(!overlaps(Sphere<float>{{}, 2}, Sphere<float>{{3, 4, 1}, 3}));
static_assert(overlaps(Sphere<float>{{4, 5, 0}, 5}, cube<float>) &&
              !overlaps(Sphere<float>{{4, 5, 0}, 4.5}, cube<float>));
static_assert(!overlaps(Sphere<float>{}, Box<float>{}));

/// Brute force: two convex solids overlap exactly when an edge of one reaches into the other.
bool an_edge_reaches(const Frame<double>& from, const Frame<double>& into) {
    const Frame<double> relative = required(inverse(into)) * from;
    for (const double u : {-1, 1})
        for (const double v : {-1, 1})
            for (const Ray<double>& edge : {Ray<double>{{-1, u, v}, {2, 0, 0}}, Ray<double>{{u, -1, v}, {0, 2, 0}},
                                            Ray<double>{{u, v, -1}, {0, 0, 2}}})
                if (intersect(to_world(relative, edge), cube<double>, 0, 1)) return true;
    return false;
}

GLIMT_TEST_BOTH_PRECISIONS(OrientedBoxes);

TYPED_TEST(OrientedBoxes, SeparatingAxesAgreeWithBruteForce) {
    using F = TypeParam;
    Dice<double> dice;
    int overlapping = 0;
    for (int i = 0; i < 3000; ++i) {
        const Frame<double> a = dice.affine_map();
        Frame<double> b{as<Point>(dice.vector() * 4), dice.affine_map().axes};
        if (i % 3 == 1) b.axes = a.axes * scaling(dice.sizes());
        if (i % 3 == 2) b.axes = a.axes * rotation_degrees<double>({0, 0, 1}, dice.between(0, 90));
        const bool expected = an_edge_reaches(a, b) || an_edge_reaches(b, a);
        ASSERT_EQ(overlaps(OrientedBox<F>{cast<F>(a), cube<F>}, OrientedBox<F>{cast<F>(b), cube<F>}), expected) << i;
        overlapping += expected ? 1 : 0;
    }
    EXPECT_TRUE(overlapping > 500 && overlapping < 2500) << overlapping;
}

TYPED_TEST(OrientedBoxes, FlatOnesInOnePlaneCanTouchOrNot) {
    using F = TypeParam;
    Dice<F> dice;
    for (int i = 0; i < 100; ++i) {
        const Frame<F> frame = dice.rigid_motion();
        const OrientedBox<F> tile{frame, {{0, 0, 0}, {1, 1, 0}}};
        ASSERT_TRUE(overlaps(tile, {frame, {{1, 0, 0}, {2, 1, 0}}}));
        ASSERT_FALSE(overlaps(tile, {frame, {{F(1.001), 0, 0}, {2, 1, 0}}}));
        ASSERT_FALSE(overlaps(tile, {frame, {}}));
    }
}

}  // namespace
}  // namespace glimt::test
