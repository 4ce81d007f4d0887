#include "loading.h"

namespace glimt {

class ObjFile : public test::Loading {
  protected:
    /// `text` starts on line 5, after the corners of the unit square.
    Scene on_square(const std::string& text) { return load("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n" + text); }
    /// `text` starts on line 2 of the MTL file.
    Scene painted(const std::string& text) {
        folder.write("a.mtl", "newmtl m\n" + text);
        return on_square("mtllib a.mtl\nusemtl m\nf 1 2 3 4\n");
    }
};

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

TEST_F(ObjFile, WhatIsLeftOutIsNamedOnce) {
    on_square("v 0 0 1 1 0 0\nl 1 2\nl 2 3\ns 1\nf 1 2 3\nf 1 2\n");
    expect_warning(
        "a.obj:5: warning: left out, as not supported: vertex colours, \"l\" statements, "
        "smoothing groups (faces without normals are flat), faces of fewer than 3 corners\n");
}

TEST_F(ObjFile, AnErrorHasTheLineOfItsStatement) {
    expect_refused("a.obj", {
                                {"v 0 \\\n0 0\r\n\nv 0,5 0 0", "a.obj:4: error: the number \"0,5\" has a comma"},
                                {"v 0 0", "a.obj:1: error: \"v\" takes at least 3 numbers, not 2"},
                                {"v 0 0 nan", "\"nan\" is not a finite number"},
                                {"v 0 0 1x", "\"1x\" is not a finite number"},
                                {"v 0 0 1e30", "beyond the limit"},
                                {"v 0 0 0\nf 1 1 2\nf 1 1 1",
                                 "a.obj:2: error: the vertex index 2 is out of range: the file has 1"},
                                {"v 0 0 0\nf 1 1 -2", "a.obj:2: error: the vertex index -2 is out of range"},
                                {"v 0 0 0\nf 1 1 1/1", "the texture coordinate index 1 is out of range"},
                                {"v 0 0 0\nf 1 1 1//1", "the normal index 1 is out of range"},
                                {"v 0 0 0\nf 0 1 1", "\"0\" is not a valid index"},
                                {"v 0 0 0\nf 1 1 4294967297", "is not a valid index"},
                                {"v 0 0 0\nf 1 1 1.5", "is not a valid index"},
                                {"v 0 0 0", "a.obj:1: error: the file has no faces"},
                            });
    EXPECT_THAT(test::error_of([&] { return painted("\nKd 1 0"); }),
                testing::HasSubstr("a.mtl:3: error: \"Kd\" takes"));
}

TEST_F(ObjFile, AMissingFileIsAWarningThatSaysWhereItWasLookedFor) {
    on_square("mtllib none.mtl\nusemtl m\nf 1 2 3");
    expect_warning(R"(a.obj:5: warning: the MTL file "none.mtl" is missing: looked for ")" +
                   (folder.path() / "none.mtl").string());
    EXPECT_EQ(surface_of<DiffuseSurface>(painted("Kd 1 0 0\nmap_Kd maps\\t.png")).reflectance.value.r, 1);
    expect_warning(R"(a.mtl:3: warning: the texture "maps\t.png" is missing)");
    expect_warning((folder.path() / "maps/t.png").string());
    on_square("usemtl m\nf 1 2 3");
    expect_warning("a.obj:5: warning: grey stands in for materials that no MTL file defines: \"m\"");
}

TEST_F(ObjFile, TexturesAreFoundAsWindowsNamesThem) {
    write_white_image("Maps/Old wood.pfm");
    write_white_image("near.pfm");
    for (const std::string name : {R"(.\maps\OLD WOOD.PFM)", R"("Maps/Old wood.pfm")", R"(C:\Users\me\near.pfm)"}) {
        EXPECT_EQ(painted("map_Kd " + name).textures.size(), 1U) << name;
    }
}

TEST_F(ObjFile, MapsKeepTheirOptionsAndMultiplyTheirColours) {
    write_white_image("2 t.pfm");
    const Scene scene = painted(
        "Kd 0.5\nMAP_KD -s 2 3 -o 0.25 -clamp on 2 t.pfm\nKe 0 0 0\nmap_Ke 2 t.pfm\nmap_d 2 t.pfm\n"
        "map_Bump -bm 500 2 t.pfm");
    ASSERT_EQ(scene.textures.size(), 4U);
    const auto texture = [&](size_t i) { return std::get<ImageTexture>(scene.textures[i]); };
    const ImageTexture color = texture(0);
    EXPECT_TRUE(color.mapping.scale.x == 2 && color.mapping.scale.y == 3 && color.mapping.offset.x == 0.25f &&
                color.mapping.offset.y == 0);
    EXPECT_TRUE(color.srgb && color.wrap_u == ImageTexture::Wrap::Clamp && !texture(2).srgb && !texture(3).srgb);
    EXPECT_EQ(surface_of<DiffuseSurface>(scene).reflectance.value, grey(0.5f));
    EXPECT_EQ(scene.materials[0].emission.value, grey(1.0f));
    EXPECT_EQ(scene.materials[0].height.value, grey(0.5f));
    EXPECT_EQ(warnings, "");
}

TEST_F(ObjFile, MaterialsMapOntoTheFourSurfaces) {
    EXPECT_EQ(surface_of<DiffuseSurface>(painted("Kd 1 0 0\nKs 1 1 1\nillum 1")).reflectance.value.r, 1);
    EXPECT_EQ(surface_of<CoatedSurface>(painted("Kd 1 0 0\nKs 0.5\nNs 250\nillum 2")).alpha.u, 0.25f);
    EXPECT_EQ(surface_of<CoatedSurface>(painted("Kd 0.5\nKs 0.5\nillum 4\nTf 1 1 1\nNi 1")).ior, 1.5f);
    EXPECT_EQ(surface_of<ConductorSurface>(painted("Kd 0.1\nKs 0.75\nillum 5")).reflectance.value, grey(0.75f));
    EXPECT_EQ(surface_of<ConductorSurface>(painted("Kd 1 0.5 0\nPm 1\nPr 0.25\nNs 1")).alpha.u, 0.0625f);
    EXPECT_EQ(surface_of<DielectricSurface>(painted("Ni 1.25\nillum 7")).ior, 1.25f);
    EXPECT_EQ(painted("Ni 1.5\nd 0.1\nillum 4").materials.at(0).opacity.value, grey(1.0f));
    EXPECT_EQ(painted("Tr 0.25").materials.at(0).opacity.value, grey(0.75f));
    EXPECT_EQ(painted("Ke 17 12 4").materials.at(0).emission.value, (Rgb<float>{17, 12, 4}));
}

TEST_F(ObjFile, WhatCannotBeMappedIsNamedInOneWarning) {
    EXPECT_EQ(surface_of<DiffuseSurface>(painted("Ka 1\nPs 0\nPc 1\nnorm n.png\nKd 2 -1 0")).reflectance.value,
              (Rgb<float>{1, 0, 0}));
    expect_warning(
        R"(a.mtl:4: warning: the materials are drawn without what cannot be mapped: "Pc", "norm", "Kd" above 1, "Kd" below 0)");
}

}  // namespace glimt
