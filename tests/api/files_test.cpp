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

TEST(LibraryFiles, ARenderThatItsPreviewStopsLeavesACheckpointOfItsJob) {
    const test::Folder folder;
    Scene scene = Scene::load(folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), {}, {.size = {{6, 4}}});
    std::vector<float> shown;
    const auto stop = [&](const Image& frame) {
        shown.assign(frame.color().values.begin(), frame.color().values.end());
        throw std::logic_error("enough");
    };
    Options options{.spp = 1 << 24, .seed = UINT64_MAX, .checkpoint = folder.path() / "c", .preview = stop};
    EXPECT_THROW((void)scene.render(options), std::logic_error);
    EXPECT_EQ(shown.size(), 6U * 4 * 3);
    options.seed = UINT64_MAX - 1;
    EXPECT_THAT(test::error_of([&] { (void)scene.render(options); }),
                testing::HasSubstr("--seed is 18446744073709551614 now and 18446744073709551615 in the checkpoint"));
}

}  // namespace
}  // namespace glimt::render
