#include "obj_file.h"

#include <bit>

namespace glimt {

class MtlFile : public ObjFile {
  protected:
    PrincipledSurface principled(const std::string& text) { return surface_of<PrincipledSurface>(painted(text)); }

    /// A float image of one row.
    void write_row(const char* name, std::initializer_list<Rgb<float>> pixels) const {
        std::string bytes = "PF\n" + std::to_string(pixels.size()) + " 1\n-1\n";
        for (const Rgb<float>& pixel : pixels) bytes.append(std::bit_cast<std::array<char, 12>>(pixel).data(), 12);
        folder.write(name, bytes);
    }

    static const ImageTexture& image_of(const Scene& scene, std::optional<uint32_t> texture) {
        return std::get<ImageTexture>(scene.textures.at(texture.value_or(-1)));
    }
    static NormalMap normal_map_of(const Scene& scene) { return material_of(scene).normal_map.value_or(NormalMap{99}); }
};

TEST_F(MtlFile, AMissingFilesMessageSaysWhereItWasLookedFor) {
    on_square("mtllib none.mtl\nusemtl m\nf 1 2 3");
    expect_warning(R"(a.obj:5: warning: the MTL file "none.mtl" is missing: looked for ")" +
                   (folder.path() / "none.mtl").string());
    const Scene bare = painted("Kd 1 0 0\nmap_Kd maps\\t.png");
    EXPECT_EQ(surface_of<DiffuseSurface>(bare).reflectance.value.r, 1);
    EXPECT_THAT(missing_of(bare), testing::HasSubstr(R"(a.mtl:3: error: the texture "maps\t.png" is missing)"));
    EXPECT_THAT(missing_of(bare), testing::HasSubstr((folder.path() / "maps/t.png").string()));
    on_square("usemtl n\nf 1 2 3");
    expect_warning("a.obj:5: warning: grey stands in for materials that no MTL file defines: \"n\"");
}

TEST_F(MtlFile, TexturesAreFoundAsWindowsNamesThem) {
    write_white_image("Maps/Old wood.pfm");
    write_white_image("near.pfm");
    for (const std::string name : {R"(.\maps\OLD WOOD.PFM)", R"("Maps/Old wood.pfm")", R"(C:\Users\me\near.pfm)"}) {
        EXPECT_EQ(painted("map_Kd " + name).textures.size(), 1U) << name;
    }
}

TEST_F(MtlFile, ATrOf1IsMeshLabsWayOfSayingOpaque) {
    EXPECT_EQ(material_of(painted("Tr 1.000000")).opacity.value, grey(1.0f));
    EXPECT_EQ(warnings, "");
    EXPECT_EQ(material_of(painted("Tr 0.25")).opacity.value, grey(0.75f));
    EXPECT_EQ(material_of(painted("d 0\nTr 1")).opacity.value, grey(0.0f));
}

TEST_F(MtlFile, SpareNumbersAreSkipped) {
    EXPECT_EQ(surface_of<DiffuseSurface>(painted("Kd 1 0 0 1 7")).reflectance.value, (Rgb<float>{1, 0, 0}));
    expect_warning("spare numbers of Kd");
}

TEST_F(MtlFile, AMaterialWithoutADefinitionKeepsItsName) {
    EXPECT_EQ(names_of(on_square("mtllib none.mtl\nusemtl m\nf 1 2 3").materials), "m");
}

TEST_F(MtlFile, ARenamedFileAndANameInAnotherCaseAreFound) {
    folder.write("a.mtl", "newmtl Red\nKd 1 0 0\n");
    EXPECT_EQ(surface_of<DiffuseSurface>(on_square("mtllib old.mtl\nusemtl RED\nf 1 2 3")).reflectance.value.r, 1);
    expect_warning("\"a.mtl\" is read in its place");
}

TEST_F(MtlFile, AccentsMayBeLatin1OrUtf8AndSpacesUnbreakable) {
    write_white_image("grün.pfm");
    folder.write("a.mtl", "newmtl B\xe4r\nmap_Kd gr\xfcn.pfm\n");
    const Scene scene = on_square("mtllib a.mtl\no 屋根\nusemtl\u00a0Bär\nf 1\u00a02 3\n");
    EXPECT_EQ(names_of(scene.materials) + names_of(scene.objects), "Bär屋根");
    EXPECT_EQ(scene.textures.size(), 1U);
    EXPECT_EQ(warnings, "");
}

TEST_F(MtlFile, MapsKeepTheirOptionsAndMultiplyTheirColours) {
    write_white_image("2 t.pfm");
    const Scene scene = painted(
        "Kd 0.5\nMAP_KD -s 2 3 -o 0.25 -clamp on 2 t.pfm\nKe 0 0 0\nmap_Ke -mm 0.25 0.5 2 t.pfm\n"
        "map_d -imfchan g 2 t.pfm");
    const Material& material = material_of(scene);
    const ShaderParam reflectance = surface_of<DiffuseSurface>(scene).reflectance;
    const ImageTexture color = image_of(scene, reflectance.texture), mask = image_of(scene, material.opacity.texture);
    EXPECT_EQ(color.mapping.scale, (Vector2<float>{2, 3}));
    EXPECT_EQ(color.mapping.offset, (Vector2<float>{0.25f, 0}));
    EXPECT_TRUE(color.srgb && color.wrap_u == ImageTexture::Wrap::Clamp);
    EXPECT_TRUE(!mask.srgb && mask.channel == ImageTexture::Channel::Green);
    EXPECT_EQ(reflectance.value, grey(0.5f));
    EXPECT_EQ(material.emission.value, grey(1.0f));
    const auto shifted = std::get<ClampTexture>(scene.textures.at(material.emission.texture.value_or(-1)));
    EXPECT_TRUE(shifted.shift == 0.25f && shifted.input.value == grey(0.5f));
    EXPECT_EQ(warnings, "");
}

TEST_F(MtlFile, OptionsMayFollowTheFilesName) {
    write_white_image("a -s b.pfm");
    const Scene scene = painted("norm -o 0.5 -s 3 a -s b.pfm -bm 0.25");
    EXPECT_EQ(normal_map_of(scene).strength, 0.25f);
    EXPECT_EQ(image_of(scene, normal_map_of(scene).texture).mapping.scale, (Vector2<float>{3, 1}));
}

TEST_F(MtlFile, ClassicParametersChooseTheSurface) {
    EXPECT_EQ(surface_of<DiffuseSurface>(painted("Kd 1 0 0\nKs 1 1 1\nillum 1")).reflectance.value.r, 1);
    const PrincipledSurface plastic = principled("Kd 1 0 0\nKs 0.25\nNs 250\nillum 2");
    EXPECT_TRUE(plastic.roughness.value.r == 0.5f && plastic.specular.value.r == 0.5f && plastic.metallic.value.r == 0);
    const PrincipledSurface opaque = principled("Kd 0.5\nKs 0.5\nillum 4\nTf 1 1 1\nNi 1");
    EXPECT_TRUE(opaque.ior == 1.5f && opaque.transmission.value.r == 0);
    const PrincipledSurface mirror = principled("Kd 0.1\nKs 0.75\nillum 5");
    EXPECT_TRUE(mirror.base_color.value.r == 0.75f && mirror.metallic.value.r == 1 && mirror.roughness.value.r == 0);
    EXPECT_EQ(surface_of<DielectricSurface>(painted("Ni 1.25\nillum 7")).ior, 1.25f);
    EXPECT_EQ(principled("Tf 0.5 0.25 0\nillum 7").base_color.value, (Rgb<float>{1, 0.5f, 0}));
    EXPECT_EQ(painted("Ni 1.5\nd 0.1\nillum 4").materials.at(0).opacity.value, grey(1.0f));
    EXPECT_EQ(painted("Tr 0.25").materials.at(0).opacity.value, grey(0.75f));
    EXPECT_EQ(painted("Ke 17 12 4").materials.at(0).emission.value, (Rgb<float>{17, 12, 4}));
}

TEST_F(MtlFile, PbrParametersAndTheirMapsAreRead) {
    const PrincipledSurface plain =
        principled("Kd 1 0.5 0\nPm 0.75\nPr 0.25\nNs 1\nPs 0.125\nPc 1\nPcr 0.5\naniso 0.5\nanisor 0.25");
    EXPECT_TRUE(plain.metallic.value.r == 0.75f && plain.roughness.value.r == 0.25f && plain.specular.value.r == 1);
    EXPECT_TRUE(plain.sheen_color.value.r == 0.125f && plain.clearcoat.value.r == 1);
    EXPECT_TRUE(plain.clearcoat_roughness.value.r == 0.5f && plain.anisotropy == 0.5f);
    EXPECT_FLOAT_EQ(plain.anisotropy_radians, pi<float> / 2);

    write_white_image("t.pfm");
    const Scene scene = painted("Pr 0.5\nmap_Pr t.pfm\nmap_Pm t.pfm\nmap_Ps t.pfm\nmap_Ks t.pfm\nnorm -bm 2 t.pfm");
    const auto& surface = surface_of<PrincipledSurface>(scene);
    for (const ShaderParam& param : {surface.roughness, surface.metallic, surface.sheen_color, surface.specular})
        EXPECT_FALSE(image_of(scene, param.texture).srgb);
    EXPECT_TRUE(surface.roughness.value.r == 0.5f && surface.metallic.value.r == 1);
    EXPECT_EQ(normal_map_of(scene).strength, 2);
    EXPECT_EQ(warnings, "");
}

TEST_F(MtlFile, BlendersFilesMeanWhatItsExporterMeant) {
    write_white_image("t.pfm");
    folder.write("a.mtl",
                 "# Blender 3.4.1 MTL File\nnewmtl m\nKa 0.75 0.75 0.75\nKs 0.5\nd 0.5\nillum 6\nmap_Ns t.pfm");
    const Scene scene = on_square("mtllib a.mtl\nusemtl m\nf 1 2 3\n");
    EXPECT_EQ(surface_of<PrincipledSurface>(scene).metallic.value, grey(0.75f));
    EXPECT_FALSE(image_of(scene, surface_of<PrincipledSurface>(scene).roughness.texture).srgb);
    EXPECT_EQ(material_of(scene).opacity.value, grey(0.5f));

    const Scene classic = painted("Ks 0.5\nNs 250\nmap_Ns t.pfm");  // Here white is glossy.
    const ShaderParam roughness = surface_of<PrincipledSurface>(classic).roughness;
    const auto mix = std::get<MixTexture>(classic.textures.at(roughness.texture.value_or(-1)));
    EXPECT_TRUE(mix.first.value.r == 1 && mix.second.value.r == 0.5f);
}

TEST_F(MtlFile, AHeightMapBecomesItsSlopes) {
    // White is 200 / 200 widths high, so a rise of a quarter for each of four pixels is a slope of 45 degrees.
    write_row("ramp.pfm", {grey(0.0f), grey(0.25f), grey(0.5f), grey(0.75f)});
    const Scene scene = painted("bump -bm 200 ramp.pfm");
    const auto& bytes = std::get<std::vector<uint8_t>>(image_of(scene, normal_map_of(scene).texture).image->values);
    const Vector<double> normal{bytes.at(3) / 127.5 - 1, bytes.at(4) / 127.5 - 1, bytes.at(5) / 127.5 - 1};
    EXPECT_TRUE(is_near(normal, {-sqrt(0.5), 0, sqrt(0.5)}, 0.01));
    EXPECT_EQ(normal_map_of(scene).strength, 1);
}

TEST_F(MtlFile, ABluishBumpMapIsANormalMap) {
    write_row("n.pfm", {{0.5f, 0.5f, 1}, {0.8f, 0.5f, 0.9f}});
    const Scene scene = painted("map_Bump -bm 0.5 n.pfm");
    EXPECT_EQ(std::get<std::vector<float>>(image_of(scene, normal_map_of(scene).texture).image->values).at(3), 0.8f);
    EXPECT_EQ(normal_map_of(scene).strength, 0.5f);
}

TEST_F(MtlFile, CopiesOfAnySizeShareABumpyMaterial) {
    write_white_image("t.pfm");
    painted("bump t.pfm");
    const Scene scene =
        load("s.json", R"({"objects": [{"file": "a.obj", "scale": 8}, {"file": "a.obj", "scale": 2}]})");
    EXPECT_EQ(names_of(scene.materials), "m");
}

TEST_F(MtlFile, WhatCannotBeMappedIsNamedInOneWarning) {
    EXPECT_EQ(surface_of<DiffuseSurface>(painted("Ka 1\nKm 0\ndecal n.png\nKd 2 -1 0")).reflectance.value,
              (Rgb<float>{1, 0, 0}));
    expect_warning(
        R"(a.mtl:4: warning: the materials are drawn without what cannot be mapped: "decal", "Kd" above 1, "Kd" below 0)");
}

}  // namespace glimt
