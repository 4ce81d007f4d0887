#include "obj_file.h"

namespace glimt {

TEST_F(ObjFile, EachGroupIsAnObjectWithAPartForEachMaterial) {
    folder.write("a.mtl", "newmtl Material #1\nnewmtl unused\n");
    folder.write("b c.mtl", "newmtl Material #2 # a comment\n");
    const Scene scene = on_square(
        "mtllib a.mtl b c.mtl\nf 1 2 3\no empty\no left wing\nusemtl Material #1\nf 1 2 3\nusemtl Material #2\n"
        "f 1 2 3\nusemtl Material #1\nf 1 3 4\ng tip\nf 1 2 3\ng root\nf 1 2 3\ng tip\nf 1 3 4\n");
    ASSERT_EQ(names_of(scene.objects), "object1|left wing|tip|root");
    EXPECT_EQ(names_of(scene.materials), "default|Material #1|Material #2");
    EXPECT_EQ(mesh_of(scene, 1, 0).triangles.size(), 2U);
    EXPECT_EQ(material_of(scene, 1, 1).name, "Material #2");
    EXPECT_EQ(mesh_of(scene, 2).triangles.size(), 2U);
    EXPECT_EQ(warnings, "");
}

TEST_F(ObjFile, CornersShareAVertexOnlyIfAllTheirIndicesAgree) {
    const Scene scene = on_square("vt 0 0\nvt 0.5 0.25\nf 1/1 2/1 3/1\nf 1/1 3/2 4/1\n");
    const Mesh& mesh = mesh_of(scene);
    EXPECT_EQ(mesh.positions.size(), 5U);
    EXPECT_EQ(mesh.uvs.at(mesh.triangles.at(1)[1]).y, 0.25f);
    EXPECT_TRUE(mesh.normals.empty());
}

TEST_F(ObjFile, SpellingDoesNotChangeTheMesh) {
    for (const char* text :
         {"v 0 0 0\rv 2 0 0\rv 0 1 0\rf 1 2 3", "V 0 0 0\r\n\tv +2. 0e999 -0\r\nv 0 .1E+1 0 1\r\nF 1 2 +3\r\n",
          "# C:\\\nv 0 0 0#x\nv 2 \\ \r\n0 0\nv 0 1 0\nf 1/ 2// -1\n", "f 1 2 3\nv 0 0 0\nv 2 0 0\nv 0 1 0"}) {
        const Scene scene = load("a.obj", text);
        EXPECT_TRUE(is_near(facing(mesh_of(scene), mesh_of(scene).triangles.at(0)), {0, 0, 2})) << text;
        EXPECT_EQ(warnings, "") << text;
    }
}

TEST_F(ObjFile, AConcavePolygonKeepsItsNotch) {
    const Scene scene = load("a.obj", "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6\n");
    EXPECT_EQ(mesh_of(scene).triangles.size(), 4U);
    EXPECT_EQ(area_of(mesh_of(scene)), 3);
}

TEST_F(ObjFile, AFaceMayHaveMoreCornersThanAByteCounts) {
    std::string vertices, face = "f";
    for (int i = 1; i <= 300; ++i) {
        vertices += "v " + std::to_string(i) + ' ' + std::to_string(i * i) + " 0\n";
        face += ' ' + std::to_string(i);
    }
    EXPECT_EQ(mesh_of(load("a.obj", vertices + face)).triangles.size(), 298U);
}

TEST_F(ObjFile, AFarModelKeepsItsDetail) {
    EXPECT_EQ(area_of(mesh_of(load("a.obj", "v 1000000000 0 0\nv 1000000000.5 0 0\nv 1000000000 1 0\nf 1 2 3"))), 0.25);
}

TEST_F(ObjFile, ALostNormalIsAWarning) {
    for (const std::string normal : {"0 0 0", "nan -nan nan"}) {
        const Scene scene = on_square("vn 0 0 1\nvn " + normal + "\nf 1//2 2//1 3//1 4//1\n");
        expect_warning("a.obj:6: warning: a vertex normal is zero");
        EXPECT_TRUE(is_near(mesh_of(scene).normals.at(0), {}) && is_near(mesh_of(scene).normals.at(1), {0, 0, 1}));
    }
}

TEST_F(ObjFile, WindowsSpellingsOfLostNumbersAreWarnings) {
    on_square("vn -1.#IND00 1.#QNAN0 -nan(ind)\nvt nan 0\nf 1/1/1 2/1/1 3/1/1\nv 0 0 0 nan nan nan\n");
    expect_warning("a.obj:8: warning: a vertex colour is not finite");
    expect_warning("a.obj:5: warning: a vertex normal is zero or not finite");
    expect_warning("a.obj:6: warning: a texture coordinate is not finite");
}

TEST_F(ObjFile, LongAndRareNumbersKeepTheirValues) {
    const Scene scene = load("a.obj",
                             "v 0.123456789012345678 -1.25000000000000000e+02 1e-400\nv 2.5D-1 1e3 -.5\n"
                             "v 00012 1234567.12345678 5E0\nf 1/0/0 2/0/0 3/0/0\n\x1a");
    EXPECT_THAT(mesh_of(scene).positions,
                testing::ElementsAre(Point<float>{0.123456789f, -125, 0}, Point<float>{0.25, 1000, -0.5},
                                     Point<float>{12, 1234567.125, 5}));
}

TEST_F(ObjFile, IndicesOfAKindThatTheFileHasNoneOfAreAWarning) {
    const Scene scene = on_square("f 1/1/1 2/2/2 3/3/3\n");
    EXPECT_TRUE(mesh_of(scene).uvs.empty() && mesh_of(scene).normals.empty());
    expect_warning("a.obj:5: warning: each texture coordinate index is ignored");
    expect_warning("a.obj:5: warning: each normal index is ignored");
}

TEST_F(ObjFile, WhatIsLeftOutIsNamedOnce) {
    on_square("l 1 2\nl 2 3\nf 1 2 3\nf 1 2\n");
    expect_warning("a.obj:5: warning: left out, as not supported: \"l\" statements, faces of fewer than 3 corners\n");
}

TEST_F(ObjFile, VertexColoursAreSrgbFractionsOrBytes) {
    using testing::FloatNear;
    const Scene fractions = load("a.obj", "v 0 0 0\nv 1 0 0 0.25 0.5 1\nv 0 1 0 1 0 0 0\nf 1 2 3\n");
    EXPECT_THAT(mesh_of(fractions).colors,
                testing::ElementsAre(std::array{1.0f, 1.0f, 1.0f, 1.0f},
                                     testing::ElementsAre(FloatNear(0.05088f, 1e-5f), FloatNear(0.21404f, 1e-5f), 1, 1),
                                     std::array{1.0f, 0.0f, 0.0f, 1.0f}));
    const ShaderParam param = surface_of<DiffuseSurface>(fractions).reflectance;
    EXPECT_EQ(param.value, grey(1.0f));
    EXPECT_TRUE(std::holds_alternative<VertexColorTexture>(fractions.textures.at(param.texture.value_or(9))));
    EXPECT_THAT(mesh_of(load("a.obj", "v 0 0 0 255 188 0\nf 1 1 1\n")).colors.at(0),
                testing::ElementsAre(FloatNear(1, 1e-6f), FloatNear(0.5029f, 1e-4f), 0, 1));
}

TEST_F(ObjFile, ASmoothingGroupSharesNormalsAcrossMaterialsAndNoFurther) {
    // Two faces at a right angle, facing +z and +x, share the edge from vertex 2 to 3.
    const auto normal_at_edge = [&](const std::string& first, const std::string& second) {
        const Scene scene = on_square("v 1 0 -5\n" + first + "\nf 2 3 4 1\n" + second + "\nf 2 5 3\n");
        const Mesh& mesh = mesh_of(scene);
        return mesh.normals.empty() ? Normal<float>{} : mesh.normals.at(mesh.triangles.at(0)[0]);
    };
    EXPECT_TRUE(is_near(normal_at_edge("s 1", ""), {sqrt(0.5), 0, sqrt(0.5)}, 1e-6));
    EXPECT_TRUE(is_near(normal_at_edge("s 7", "s 2\nusemtl None\ng other\ns 7"), {sqrt(0.5), 0, sqrt(0.5)}, 1e-6));
    EXPECT_TRUE(is_near(normal_at_edge("s 1", "s 2"), {0, 0, 1}));
    EXPECT_TRUE(is_near(normal_at_edge("s on", "s OFF"), {0, 0, 1}));
    EXPECT_TRUE(is_near(normal_at_edge("s 0", "s off"), {}));
}

TEST_F(ObjFile, ALongFileKeepsItsIndicesNamesAndLinesFromPieceToPiece) {
    constexpr int count = 20000;
    for (const std::string end : {"\n", "\r\n", "\r"}) {
        std::string text = "o all" + end;
        for (int i = 0; i < count; ++i) {
            const std::string x = "v " + std::to_string(i);
            for (const std::string& line : {x + " 0 \\", std::string("  0"), x + " 1 0", x + " 0 1"})
                text += line + end;
            text.append("f -3 \\").append(end).append("-2 -1").append(end);
        }
        const Scene scene = load("a.obj", text);
        ASSERT_EQ(names_of(scene.objects), "all");
        EXPECT_EQ(area_of(mesh_of(scene)), count / 2);
        EXPECT_EQ(mesh_of(scene).positions.at(mesh_of(scene).triangles.back()[0]).x, count - 1);
        EXPECT_THAT(test::error_of([&] { return load("a.obj", text + "v x"); }), testing::HasSubstr("a.obj:120002: "));
    }
}

TEST_F(ObjFile, AFileThatEndsWithinAStatementIsCutShort) {
    for (const char* end :
         {"v 1 2", "v 1 2 -", "v 1 2 3e", "vn 0", "f", "f 1 2", "f 1//1 2//1 3//", "f 1/1/1 2/1/1 3/1"}) {
        EXPECT_THAT(test::error_of([&] { return on_square(std::string("vt 0 0\nvn 0 0 1\nf 1 2 3\n") + end); }),
                    testing::HasSubstr("cut short"))
            << end;
    }
}

TEST_F(ObjFile, AnErrorHasTheLineOfItsStatement) {
    expect_refused(
        "a.obj",
        {
            {"v 0 \\\n0 0\r\n\nv 0,5 0 0", "a.obj:4: error: the number \"0,5\" has a comma"},
            {"v 0 0", "a.obj:1: error: \"v\" takes at least 3 numbers, not 2"},
            {"v 0 0 nab", "\"nab\" is not a finite number"},
            {"v 0 0 nan\nf 1 1 1", "a.obj:1: error: every face has a corner that is not a finite number"},
            {"v 0 0 1x", "\"1x\" is not a finite number"},
            {"v 0 0 1e30", "beyond the limit"},
            {"v 0 0 0\nf 1 1 2\nf 1 1 1", "a.obj:2: error: the vertex index 2 is out of range: the file has 1"},
            {"v 0 0 0\nf 1 1 -2", "a.obj:2: error: the vertex index -2 is out of range"},
            {"v 0 0 0\nvt 0 0\nf 1 1 1/2", "the texture coordinate index 2 is out of range"},
            {"v 0 0 0\nvn 0 0 1\nf 1 1 1//2", "the normal index 2 is out of range"},
            {"v 0 0 0\nf 0 1 1", "\"0\" is not a valid index"},
            {"v 0 0 0\nf 1 1 4294967297", "is not a valid index"},
            {"v 0 0 0\nf 1 1 1.5", "is not a valid index"},
            {"v 0 0 0", "a.obj:1: error: the file has no faces, only 1 points"},
        });
    EXPECT_THAT(test::error_of([&] { return painted("\nKd 1 0"); }),
                testing::HasSubstr("a.mtl:3: error: \"Kd\" takes"));
}

}  // namespace glimt
