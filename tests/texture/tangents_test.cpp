#include "texture/rig.h"

#include <gmock/gmock.h>

namespace glimt::test {
namespace {

auto points_along(float x, float y, float z) {
    using testing::FloatNear;
    return testing::FieldsAre(FloatNear(x, 1e-6f), FloatNear(y, 1e-6f), FloatNear(z, 1e-6f));
}

/// Two triangles in z = 0, left and right of the edge from (0, 0) to (0, 1). The first corner of each is the origin,
/// where the right one has an angle of 90 degrees and the left one of 45. No index is shared.
Mesh wings(Vector2<float> left_uv) {
    return {.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 0}, {0, 1, 0}, {-1, 1, 0}},
            .uvs = {{0, 0}, {1, 0}, {0, 1}, {0, 0}, {0, 1}, left_uv},
            .triangles = {{0, 1, 2}, {3, 4, 5}}};
}

TEST(Tangents, EqualCornersShareTheMeanByAngle) {
    // On the left u runs along (1, -1).
    const CornerTangents tangents = make_tangents(wings({-1, 0}), {});
    const Vector<float> mean = normalize(Vector<float>{2, 0, 0} + normalize(Vector<float>{1, -1, 0}));
    EXPECT_THAT(tangents[0][0].direction, points_along(mean.x, mean.y, 0));
    EXPECT_THAT(tangents[1][0].direction, points_along(mean.x, mean.y, 0));
    EXPECT_THAT(tangents[0][1].direction, points_along(1, 0, 0));
}

TEST(Tangents, AMirrorSeamStaysSharp) {
    const CornerTangents tangents = make_tangents(wings({1, 1}), {});
    EXPECT_THAT(tangents[0][0], testing::FieldsAre(points_along(1, 0, 0), 1));
    EXPECT_THAT(tangents[1][0], testing::FieldsAre(points_along(-1, 0, 0), -1));
}

TEST(Tangents, ATriangleWithoutAreaInUvHasNoSay) {
    const CornerTangents tangents = make_tangents(wings({0, 1}), {});
    EXPECT_THAT(tangents[0][0].direction, points_along(1, 0, 0));
    EXPECT_THAT(tangents[1][2].direction, points_along(0, 0, 0));
}

TEST(Tangents, ACornerThatIsNotANumberGetsNone) {
    Mesh mesh = wings({-1, 1});
    mesh.positions[5].x = std::numeric_limits<float>::quiet_NaN();
    const CornerTangents tangents = make_tangents(mesh, {});
    EXPECT_THAT(tangents[1][2].direction, points_along(0, 0, 0));
    EXPECT_THAT(tangents[0][1].direction, points_along(1, 0, 0));
}

TEST(Tangents, GivenOnesAreMirroredWithTheirShape) {
    Mesh mesh = wings({-1, 1});
    mesh.tangents.assign(6, {{0, 1, 0}, -1});
    Scene scene = scene_with(mesh, {});
    scene.objects[0].placement.axes = scaling(Vector<double>{-3, 2, 1});
    const std::vector<PartInstance> parts = place(scene);
    EXPECT_THAT(tangents_at(compile_textures(scene, parts, {}), 0, 0, {0.2f, 0.3f}),
                testing::FieldsAre(points_along(0, 1, 0), points_along(-1, 0, 0)));
}

TEST(Tangents, AreMadeOnceForAMeshAndOnlyIfNeeded) {
    Scene scene = scene_with(wings({-1, 1}), {four_texels()});
    scene.objects.push_back(scene.objects[0]);
    EXPECT_FALSE(compile_tangents(scene, place(scene)).exist);
    scene.materials[0].normal_map = NormalMap{};
    EXPECT_EQ(compile_tangents(scene, place(scene)).sets.size(), 1U);
}

}  // namespace
}  // namespace glimt::test
