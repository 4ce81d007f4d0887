#include "loading.h"

#include <sys/stat.h>

namespace glimt {

using LoadScene = test::Loading;

TEST_F(LoadScene, ABareModelHasNoLightAndNoCamera) {
    const Scene scene = load("MODEL.Ply",
                             "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                             "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
                             "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    EXPECT_EQ(names_of(scene.objects), "object1");
    EXPECT_EQ(area_of(mesh_of(scene)), 0.5);
    EXPECT_TRUE(scene.lights.empty());
    EXPECT_TRUE(scene.cameras.empty());
}

TEST_F(LoadScene, OtherFormatsAreRefusedByName) {
    expect_refused("a", {{"", "a: error: the name has no extension"}});
    expect_refused("a.3ds", {{"", "unknown extension \".3ds\""}});
}

TEST_F(LoadScene, AFolderOrAPipeIsRefusedWithoutWaiting) {
    for (const std::string extension : {".json", ".pbrt", ".gltf", ".glb", ".obj", ".ply", ".stl"}) {
        const std::filesystem::path pipe = folder.path() / ("pipe" + extension),
                                    sub = folder.path() / ("sub" + extension);
        ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
        std::filesystem::create_directory(sub);
        for (const std::filesystem::path& path : {pipe, sub})
            EXPECT_THAT(test::error_of([&] { return load(path); }), testing::StartsWith(path.string()));
    }
    expect_refused("s.json", {{R"({"objects": [{"file": "pipe.obj"}]})", "s.json:1: error: "}});
    expect_refused("s.pbrt", {{R"(Include "pipe.pbrt")", "is not a file"}});
}

TEST_F(LoadScene, AZeroByteHidesNothing) {
    const auto refusal = [&](const char* name, const std::string& before, const char* after) {
        return test::error_of([&] { return load(name, before + '\0' + after); });
    };
    EXPECT_THAT(refusal("s.json", "{}\n", "{}"), testing::HasSubstr("s.json:2: error: the file holds a zero byte"));
    EXPECT_EQ(refusal("s.json", "{}", "\n"), "");
    EXPECT_THAT(refusal("s.pbrt", R"(Film "rgb" "string filename" "notes.txt)", R"(.png" WorldBegin)"),
                testing::HasSubstr("s.pbrt:1:30: error: the string holds a zero byte"));
}

}  // namespace glimt
