#include <glimt/scene/part_instance.h>

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

/// One triangle, and a vertex that it does not use.
Mesh corner_mesh(Vector<double> offset = {}) {
    return {.offset = offset, .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {9, 9, 9}}, .triangles = {{0, 1, 2}}};
}

double corners_apart(const Box<double>& a, const Box<double>& b) {
    return length(a.min - b.min) + length(a.max - b.max);
}

TEST(PartInstance, PartsAreNumberedThroughTheirObjects) {
    const Scene scene{.shapes = {corner_mesh()}, .objects = {{.parts = {{0, 4}, {0, 5}}}, {.parts = {{0, 6}}}}};
    const std::vector<PartInstance> parts = place(scene);
    ASSERT_EQ(parts.size(), 3U);
    for (size_t i = 0; i < parts.size(); ++i) {
        EXPECT_EQ(parts[i].material, 4 + i);
        EXPECT_EQ(parts[i].object, i / 2);
        EXPECT_EQ(parts[i].first_primitive, i % 2);
    }
}

TEST(PartInstance, AFarMeshIsExactAboutANearbyOrigin) {
    const Mesh mesh = corner_mesh({1e12, 0, 0});
    const Scene scene{.shapes = {mesh},
                      .objects = {{.parts = {{}}, .placement = {{0.25, 0, 3}, scaling<double>({2, 2, 2})}}}};
    EXPECT_TRUE((world_triangle(mesh, 0, place(scene, {2e12, 0, 0})[0].placement).b == Point<double>{2.25, 0, 3}));
}

TEST(PartInstance, MirroringAndReversingEachTurnTheWinding) {
    for (const bool reversed : {false, true}) {
        for (const double x : {1.0, -1.0}) {
            const PartInstance part{{}, 0, 0, {{}, scaling<double>({x, 1, 1})}, reversed};
            EXPECT_EQ(faces_against_winding(part), x > 0 ? reversed : !reversed);
        }
    }
}

TEST(PartInstance, TightBoundsTouchTheShape) {
    const Frame<double> turned{{}, rotation_degrees<double>({0, 0, 1}, 45)};
    const double half = std::sqrt(0.5), reach = std::sqrt(12.5);
    EXPECT_LT(corners_apart(tight_bounds(corner_mesh(), turned), {{-half, 0, 0}, {half, half, 0}}), 1e-12);
    const Frame<double> ellipsoid = turned * Frame<double>{{}, scaling<double>({3, 4, 1})};
    EXPECT_LT(corners_apart(tight_bounds(ExactSphere{}, ellipsoid), {{-reach, -reach, -1}, {reach, reach, 1}}), 1e-12);
    EXPECT_TRUE(is_empty(tight_bounds(UnboundedPlane{}, turned)));
}

TEST(PartInstance, QuickBoundsHoldEveryBoundedPart) {
    const Scene scene{.shapes = {corner_mesh(), ExactSphere{2}, UnboundedPlane{}},
                      .objects = {{.parts = {{0, 0}}, .placement = {{5, 0, 0}}},
                                  {.parts = {{0, 0}}, .placement = {{0, 7, 0}}},
                                  {.parts = {{1, 0}}},
                                  {.parts = {{2, 0}}, .placement = {{0, 0, 50}}}}};
    EXPECT_LT(corners_apart(quick_bounds(scene, place(scene)), {{-2, -2, -2}, {6, 8, 2}}), 1e-12);
}

}  // namespace
}  // namespace glimt::test
