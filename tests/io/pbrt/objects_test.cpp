#include <io/pbrt/fixture.h>

namespace glimt::pbrt_test {

TEST_F(Pbrt, TheLastTransformWrittenActsFirst) {
    const auto moved = [&](const std::string& directives) {
        return to_world(world(directives + R"( Shape "sphere")").objects.at(0).placement, Point<double>{1, 0, 0});
    };
    EXPECT_THAT(moved("Translate 0 0 5 Rotate 90 0 0 2 Scale 3 1 1"), is_near(0, 3, 5));
    EXPECT_THAT(moved("Scale 2 2 2 ConcatTransform [0 1 0 0  1 0 0 0  0 0 1 0  4 5 6 1]"), is_near(8, 12, 12));
    EXPECT_THAT(moved("Scale 2 2 2 Transform [0 1 0 0  1 0 0 0  0 0 1 0  4 5 6 1]"), is_near(4, 6, 6));
    EXPECT_THAT(moved(R"(Scale 2 2 2 CoordinateSystem "c" Identity CoordSysTransform "c")"), is_near(2, 0, 0));
    EXPECT_THAT(moved("ActiveTransform EndTime Translate 1 1 1 ActiveTransform All Scale 2 2 2"), is_near(2, 0, 0));
}

TEST_F(Pbrt, TheWorldStartsAfreshAndCanNameTheCamera) {
    const Scene scene = read(R"(Translate 0 0 4 Camera "perspective" WorldBegin Shape "sphere"
        CoordSysTransform "camera" Shape "sphere")");
    EXPECT_THAT(scene.objects.at(0).placement.origin, is_near(0, 0, 0));
    EXPECT_THAT(scene.objects.at(1).placement.origin, is_near(0, 0, -4));
    EXPECT_EQ(scene.objects[1].name, "object2");
}

TEST_F(Pbrt, TrianglesFaceTheirNormalsIfTheyHaveAny) {
    const auto corners = [&](const std::string& shape) {
        const Scene scene = world("Scale -1 1 1 Shape " + shape);
        EXPECT_FALSE(scene.objects.at(0).reversed);
        return std::get<Mesh>(scene.shapes.at(0)).triangles.at(0);
    };
    const std::string triangle = R"("trianglemesh" "point3 P" [0 0 0  1 0 0  0 1 0])";
    write_ply("a.ply");
    EXPECT_THAT(corners(triangle), ElementsAre(0, 1, 2));
    EXPECT_THAT(corners(triangle + R"("normal N" [0 0 1  0 0 1  0 0 1])"), ElementsAre(0, 1, 2));
    EXPECT_THAT(corners(triangle + R"("normal N" [0 0 -1  0 0 -1  0 0 -1])"), ElementsAre(0, 2, 1));
    EXPECT_THAT(corners(R"("plymesh" "string filename" "a.ply")"), ElementsAre(0, 2, 1));
}

TEST_F(Pbrt, AMirroredSphereIsInsideOutButShinesOutward) {
    const Scene scene = world(R"(Scale -1 1 1 Shape "sphere" AreaLightSource "diffuse" Shape "sphere")");
    EXPECT_TRUE(scene.objects.at(0).reversed);
    EXPECT_FALSE(scene.objects.at(1).reversed);
}

TEST_F(Pbrt, AMeshsArraysMustAgree) {
    const std::string mesh = R"(Shape "trianglemesh" "point3 P" [0 0 0  1 0 0  0 1 0] )";
    EXPECT_THAT(world_refusal(mesh + R"("integer indices" [0 1 3])"),
                HasSubstr("2:55: error: index 3 is out of the range 0 to 2"));
    EXPECT_THAT(world_refusal(mesh + R"("integer indices" [0 1])"), HasSubstr("three indices, but there are 2"));
    EXPECT_THAT(world_refusal(mesh + R"("point2 uv" [0 1])"),
                HasSubstr("\"uv\" needs a value for each of 3 vertices, but has 1"));
    EXPECT_THAT(world_refusal(R"(Shape "trianglemesh")"), HasSubstr("needs \"point3 P\""));
}

TEST_F(Pbrt, InstancesAndRepeatedFilesShareTheirShape) {
    write_ply("a.ply");
    const Scene scene = world(R"(ObjectBegin "o" Translate 1 0 0 Shape "plymesh" "string filename" "a.ply" ObjectEnd
        ObjectInstance "o" Scale 2 2 2 ObjectInstance "o" Shape "plymesh" "string filename" "./a.ply")");
    EXPECT_EQ(scene.shapes.size(), 1U);
    EXPECT_EQ(scene.materials.size(), 1U);
    ASSERT_EQ(scene.objects.size(), 3U);
    EXPECT_EQ(scene.objects[0].name, "o");
    EXPECT_THAT(scene.objects[0].placement.origin, is_near(1, 0, 0));
    EXPECT_THAT(scene.objects[1].placement.origin, is_near(2, 0, 0));
}

TEST_F(Pbrt, LightAndAlphaGoOnACopyOfTheMaterial) {
    const Scene scene = world(R"(Shape "sphere" Shape "sphere" "float alpha" .25
        AreaLightSource "diffuse" "rgb L" [1 2 3] "float scale" 2 "bool twosided" true Shape "sphere" Shape "sphere")");
    ASSERT_EQ(scene.materials.size(), 3U);
    EXPECT_THAT(scene.materials[0].emission.value, is_rgb(0, 0, 0));
    EXPECT_THAT(scene.materials[0].opacity.value, is_rgb(1, 1, 1));
    EXPECT_THAT(scene.materials[1].opacity.value, is_rgb(0.25, 0.25, 0.25));
    EXPECT_THAT(scene.materials[2].emission.value, is_rgb(2, 4, 6));
    EXPECT_TRUE(scene.materials[2].emits_on_both_sides);
}

}  // namespace glimt::pbrt_test
