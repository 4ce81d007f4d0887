#include "loading.h"

namespace glimt {

class ModelFile : public test::Loading {
  protected:
    /// Under each extension but its `own`.
    void expect_named(const std::string& bytes, const char* kind, std::string_view own = "") {
        for (const std::string extension : {".obj", ".ply", ".stl", ".gltf", ".glb"}) {
            if (own.find(extension) != std::string_view::npos) continue;
            EXPECT_THAT(test::error_of([&] { return load(folder.write("m" + extension, bytes)); }),
                        testing::HasSubstr(kind))
                << extension;
        }
    }
};

TEST_F(ModelFile, WhatAFailedDownloadLeavesIsNamed) {
    expect_named("", "the file is empty");
    expect_named("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "Git LFS pointer");
    expect_named("\n\n<!DOCTYPE html>\n<html lang=\"en\"><body>v 1 2 3</body></html>", "the file is a web page");
    expect_named(std::string("PK\3\4") + std::string(200, '\0'), "the file is a zip archive");
    expect_named(std::string(99, '\0'), "nothing but zero bytes");
}

TEST_F(ModelFile, AModelUnderAnotherExtensionIsNamed) {
    expect_named({"glTF\2\0\0\0\xc\0\0\0", 12}, "the file is a binary glTF (GLB) model", ".gltf .glb");
    expect_named(R"({"asset": {"version": "2.0"}})", "rename it to end in .gltf", ".gltf .glb");
    expect_named("# A comment\nv 0 0 0\nf 1 1 1\n", "rename it to end in .obj", ".obj");
    expect_named("ply\nformat ascii 1.0\nend_header\n", "rename it to end in .ply", ".ply");
    expect_named("solid a\nfacet normal 0 0 1\n", "the file is a text STL model", ".stl");
    expect_named(std::string(80, ' ') + '\1' + std::string(53, '\0'), "the file is a binary STL model", ".stl");
    expect_named({"Kaydara FBX Binary  \0\x1a\0", 23}, "the file is an FBX model");
}

TEST_F(ModelFile, AGzippedModelIsUnpacked) {
    // "v 0 0 0\nf 1 1 1\n"
    const std::string packed(
        "\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\x2b\x53\x30\x00\x41\xae\x34\x05\x43\x10\xe4\x02\x00\x26\x4d\xc5\x1e"
        "\x10\x00\x00\x00",
        31);
    EXPECT_EQ(mesh_of(load("m.OBJ.gz", packed)).triangles.size(), 1U);
}

TEST_F(ModelFile, AFaceHasALimitOfCorners) {
    std::string obj = "v 0 0 0\nf", stl = "solid\nfacet outer loop\n";
    std::string ply =
        "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\n"
        "element face 1\nproperty list int int vertex_indices\nend_header\n0 0 0\n65537";
    for (int corner = 0; corner < 65537; ++corner) {
        obj += " 1";
        ply += " 0";
        stl += "vertex 0 0 0 ";
    }
    expect_refused("m.obj", {{obj.c_str(), "m.obj:2: error: a face has more than the limit of 65536 corners"}});
    expect_refused("m.ply", {{ply.c_str(), "m.ply:11: error: a face has more than the limit of 65536 corners"}});
    expect_refused("m.stl", {{stl.c_str(), "m.stl:3: error: a face has more than the limit of 65536 corners"}});
}

TEST_F(ModelFile, APlyFaceWithTooFewTextureCoordinatesIsReported) {
    load("m.ply",
         "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\n"
         "element face 1\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\nend_header\n"
         "0 0 0\n3 0 0 0 4 0 0 1 1\n");
    expect_warning("m.ply:12: warning: a face does not have two texture coordinates for each");
}

TEST_F(ModelFile, ANameOfAMillionStepsIsNotLookedFor) {
    std::string text = "v 0 0 0\nf 1 1 1\nmtllib ";
    for (int step = 0; step < 1'000'000; ++step) text += "a/";
    load("m.obj", text + "m.mtl\n");
    expect_warning("no file has so long a name");
}

}  // namespace glimt
