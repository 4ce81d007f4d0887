#include "loading.h"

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
    expect_refused("a.fbx", {{"", "unknown extension \".fbx\""}});
}

}  // namespace glimt
