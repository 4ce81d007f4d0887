#include "support/files.h"

#include <glimt/render.h>

#include <gmock/gmock.h>

namespace glimt::render {
namespace {

constexpr auto painted_ball = R"({
    "image": {"width": 2, "height": 2, "spp": 1},
    "materials": {"paint": {"color": {"texture": "paint.png"}}},
    "objects": [{"shape": "sphere", "material": "paint"}],
    "lights": [{"type": "environment"}]})";

TEST(LibraryFiles, AMissingOneFailsARenderUnlessThatIsAllowed) {
    const test::Folder folder;
    Scene scene = Scene::load(folder.write("ball.json", painted_ball));
    EXPECT_THAT(test::error_of([&] { (void)scene.render(); }), testing::HasSubstr("paint.png"));
    EXPECT_EQ(scene.render({.allow_missing = true}).color().width, 2);
}

TEST(LibraryFiles, SavingDoesNotReplaceATexture) {
    const test::Folder folder;
    Scene::parse("{}").render({.viewing = {.size = {{1, 1}}}}).save(folder.path() / "paint.png");
    const Image image = Scene::load(folder.write("ball.json", painted_ball)).render();
    EXPECT_THAT(test::error_of([&] { image.save(folder.path() / "paint.png"); }),
                testing::HasSubstr("will not be overwritten"));
}

}  // namespace
}  // namespace glimt::render
