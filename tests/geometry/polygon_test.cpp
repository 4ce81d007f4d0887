#include <glimt/geometry/polygon.h>
#include <glimt/geometry/triangle.h>

#include "math/helpers.h"

namespace glimt::test {
namespace {

static_assert(contains(Triangle2<float>{{0, 0}, {2, 0}, {0, 2}}, {1, 1}));
static_assert(contains(Triangle2<float>{{0, 0}, {0, 2}, {2, 0}}, {0.5, 1}));
static_assert(!contains(Triangle2<float>{{0, 0}, {2, 0}, {0, 2}}, {1, 1.5}));
static_assert(!contains(Triangle2<float>{{0, 0}, {1, 0}, {2, 0}}, {5, 0}));

using Outline = std::vector<Point<double>>;

/// Triangles cut from an outline have signed areas that sum to its own. If the unsigned ones do too, none is flipped,
/// and so they cover it exactly once. It is tried from every first corner, in both windings and in a tilted plane.
testing::AssertionResult is_tiled(Outline outline, double expected_area) {
    Dice<double> dice;
    for (size_t variant = 0; variant < 4 * outline.size(); ++variant) {
        std::ranges::reverse(outline);
        if (variant % 4 == 0) std::ranges::rotate(outline, outline.begin() + 1);
        const Frame<double> frame = variant % 4 < 2 ? Frame<double>{} : dice.rigid_motion();
        Outline placed;
        for (const Point<double>& p : outline) placed.push_back(to_world(frame, p));
        const std::vector<IndexTriple> triangles = triangulate(placed);
        double covered = 0, winding = 0;
        for (const auto& [a, b, c] : triangles) {
            const Triangle<double> triangle{outline.at(a), outline.at(b), outline.at(c)};
            covered += area(triangle);
            winding += area_normal(triangle).z / 2;
        }
        const auto count = static_cast<double>(outline.size() - triangles.size());
        testing::AssertionResult result =
            is_close({count, covered, variant % 2 == 0 ? -winding : winding}, {2, expected_area, expected_area}, 1e-9);
        if (!result) return result << " in variant " << variant;
    }
    return testing::AssertionSuccess();
}

TEST(Polygons, ConvexOnesBecomeAFan) {
    const Outline house{{0, 0}, {2, 0}, {2, 1}, {1, 2}, {0, 1}};
    EXPECT_EQ(triangulate(house), (std::vector<IndexTriple>{{0, 1, 2}, {0, 2, 3}, {0, 3, 4}}));
    EXPECT_TRUE(triangulate(Outline(2)).empty());
}

TEST(Polygons, ConcaveOnesAreCoveredOnce) {
    EXPECT_TRUE(is_tiled({{4, 0}, {2, 8}, {0, 0}, {2, 1}}, 14));
    EXPECT_TRUE(is_tiled({{0, 0}, {4, 0}, {4, 4}, {3, 4}, {3, 2}, {1, 2}, {1, 4}, {0, 4}}, 12));
}

TEST(Polygons, HolesStayOpen) {
    EXPECT_TRUE(is_tiled({{0, 0}, {8, 0}, {8, 8}, {0, 8}, {0, 0}, {3, 4}, {3, 6}, {6, 6}, {6, 4}, {3, 4}}, 58));
    EXPECT_TRUE(is_tiled({{0, 0},
                          {5, 0},
                          {5, 3},
                          {0, 3},
                          {0, 0},
                          {1, 1},
                          {1, 2},
                          {2, 2},
                          {3, 2},
                          {4, 2},
                          {4, 1},
                          {3, 1},
                          {3, 2},
                          {2, 2},
                          {2, 1},
                          {1, 1}},
                         13));
}

TEST(Polygons, RepeatedCornersAndSpikesAddNothing) {
    EXPECT_TRUE(is_tiled({{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 0}}, 3));
    EXPECT_TRUE(is_tiled({{0, 0}, {2, 0}, {2, 2}, {3, 3}, {3, 5}, {3, 3}, {2, 2}, {0, 2}}, 4));
}

TEST(Polygons, CollinearCornersMakeNoEmptyTriangles) {
    const Outline square{{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 2}, {1, 2}, {0, 2}, {0, 1}};
    for (const auto& [a, b, c] : triangulate(square))
        EXPECT_GT(area(Triangle<double>{square[a], square[b], square[c]}), 0);
}

TEST(Polygons, RandomSkylinesAreCoveredOnce) {
    // On a grid, corners often repeat, line up and lie on one another's diagonals.
    Dice<double> dice;
    for (int i = 0; i < 30; ++i) {
        Outline outline{{0, 0}, {8, 0}};
        double total = 0;
        for (int column = 8; column > 0; --column) {
            const double x = column, height = 1 + dice.below(4);
            outline.insert(outline.end(), {{x, height}, {x - 1, height}});
            total += height;
        }
        ASSERT_TRUE(is_tiled(outline, total));
    }
}

TEST(Polygons, StarsOfManyPointsAreCoveredOnce) {
    Dice<double> dice;
    constexpr int count = 100;
    const double step = 2 * pi<double> / count;
    std::vector<double> radii(count);
    for (double& radius : radii) radius = dice.between(0.1, 1);
    Outline star;
    double total = 0;
    for (int i = 0; i < count; ++i) {
        star.push_back({radii[i] * std::cos(i * step), radii[i] * std::sin(i * step)});
        total += radii[i] * radii[(i + 1) % count] * std::sin(step) / 2;
    }
    EXPECT_TRUE(is_tiled(star, total));
}

TEST(Polygons, ScribblesStillGiveEveryCornerATriangle) {
    Dice<double> dice;
    Outline scribble(300), line(300), broken(300, {std::numeric_limits<double>::quiet_NaN(), infinity<double>});
    for (Point<double>& p : scribble) p = dice.point();
    for (Point<double>& p : line) p.x = dice.between(0, 1);
    for (const Outline& outline : {scribble, line, broken, Outline(300)}) {
        const std::vector<IndexTriple> triangles = triangulate(outline);
        std::vector<int> uses(outline.size());
        for (const IndexTriple& triangle : triangles)
            for (const uint32_t corner : triangle) ++uses.at(corner);
        EXPECT_EQ(triangles.size(), 298u);
        EXPECT_EQ(std::ranges::count(uses, 0), 0);
    }
}

}  // namespace
}  // namespace glimt::test
