#include <glimt/render.h>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <thread>

namespace glimt::render {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// A card that emits fills the left half of the picture, two units away.
constexpr auto card = R"({
    "image": {"width": 8, "height": 4, "spp": 2, "filter": "box"},
    "camera": {"type": "orthographic", "height": 2, "position": [0, 0, 2]},
    "materials": {"glow": {"color": 0, "emission": [1, 2, 4]}},
    "objects": [{"name": "card", "id": 5, "shape": "quad", "translate": [-1, 0, 0], "material": "glow"}]})";

TEST(Library, RendersColourAndPasses) {
    const Image image = Scene::parse(card).render({.passes = {"depth", "id"}, .transparent = true});
    const Pixels<float> color = image.color();
    EXPECT_THAT((std::array{color.width, color.height, color.channels}), ElementsAre(8, 4, 4));
    EXPECT_THAT(color.values.subspan(0, 4), ElementsAre(1, 2, 4, 1));
    EXPECT_EQ(color.at(7, 3, 3), 0);
    EXPECT_EQ(image.pass("depth").at(3, 1), 2);
    EXPECT_EQ(image.ids().at(3, 1), 5U);
    EXPECT_EQ(image.ids().at(4, 1), 0U);
    EXPECT_THAT([&] { (void)image.pass("uv"); }, ThrowsMessage<Error>(HasSubstr("no pass \"uv\", only \"depth\"")));
}

TEST(Library, AnswersQueries) {
    Scene scene = Scene::parse(card);
    const std::array<Ray<double>, 3> rays{
        {{{-1, 0.5, 6}, {0, 0, -2}}, {{1, 0, 6}, {0, 0, -1}}, {{-1, 0.5, -1}, {0, 0, 1}}}};
    const auto t_of = [](const std::vector<std::optional<Hit>>& hits) {
        std::vector<double> all(hits.size());
        std::ranges::transform(hits, all.begin(), [](const auto& hit) { return hit ? hit->t : -1; });
        return all;
    };
    EXPECT_THAT(t_of(scene.trace(rays)), ElementsAre(3, -1, 1));
    EXPECT_THAT(t_of(scene.trace(rays, {.t_max = 2})), ElementsAre(-1, -1, 1));
    EXPECT_THAT(t_of(scene.trace(rays, {.cull_backfaces = true})), ElementsAre(3, -1, -1));
    EXPECT_THAT(t_of(scene.pick(std::array<Vector2<double>, 2>{{{1, 1}, {7, 1}}})), ElementsAre(2, -1));

    const auto seen = scene.project(std::array<Point<double>, 2>{{{-1, 0.5, -1}, {1, 0.5, -1}}}, {.size = {{16, 8}}});
    EXPECT_EQ(seen[0].pixel, (Vector2<double>{4, 2}));
    EXPECT_EQ(seen[0].depth, 3);
    EXPECT_FALSE(seen[0].visible);
    EXPECT_TRUE(seen[1].visible);
    EXPECT_THAT(scene.objects(), ElementsAre("card"));
}

TEST(Library, ShowsEdits) {
    Scene scene = Scene::parse(card);
    EXPECT_EQ(scene.render().color().at(7, 0), 0);
    scene.move_object("card", {.origin = {1, 0, -1}});
    scene.set_material("glow", R"({"color": 0, "emission": 3})");
    EXPECT_EQ(scene.render().color().at(7, 0), 3);
    scene.move_camera({0, 0, 7}, {0, 0, 0});
    EXPECT_EQ(scene.render({.passes = {"depth"}}).pass("depth").at(7, 0), 8);
    scene.set_camera(R"({"name": "near", "position": [1, 0, 0], "fov": 10})");
    EXPECT_FLOAT_EQ(scene.render({.viewing = {.camera = "near"}, .passes = {"depth"}}).pass("depth").at(0, 0), 1);
}

TEST(Library, AnswersQueriesOfAnEditedScene) {
    Scene scene = Scene::parse(card);
    const std::string box = scene.add_object(R"({"shape": "box", "scale": 2})");
    scene.set_object(box, R"({"translate": [0, 0, -5]})");
    EXPECT_EQ(scene.pose(box).origin, (Point<double>{0, 0, -5}));
    EXPECT_EQ(scene.mesh(box).triangles.size(), 12U);

    // The first passes the card's edge, and the diagonals of two of the box's sides.
    const std::array<Ray<double>, 2> rays{{{{0, 0, 2}, {0, 0, -2}}, {{2.5, 0, 2}, {0, 0, -1}}}};
    for (const char* accel : {"auto", "exact"}) {
        const auto hits = scene.trace_all(rays, {}, {.accel = accel});
        const auto at = [](double t) { return testing::Field(&Hit::t, t); };
        EXPECT_THAT(hits, ElementsAre(ElementsAre(at(1), at(2.5), at(4.5)), testing::IsEmpty()));
    }
    EXPECT_THAT(scene.occluded(rays, {.t_max = 1}), ElementsAre(true, false));
    scene.remove_object("card");
    EXPECT_THAT(scene.occluded(rays, {.t_max = 1}), ElementsAre(false, false));

    const std::array<Point<double>, 2> points{{{0, 1.5, -5}, {5, 6, -5}}};
    EXPECT_THAT(scene.contains(points), ElementsAre(true, false));
    EXPECT_THAT(scene.signed_distance(points), ElementsAre(-0.5, 5));
    EXPECT_EQ(scene.nearest(points)[1].position, (Point<double>{2, 2, -5}));
}

TEST(Library, ReportsFaultsAndStaysOfUse) {
    EXPECT_THAT([] { (void)Scene::parse("{\n\"object\": []}", "a.json"); },
                ThrowsMessage<Error>(testing::StartsWith("a.json:2: error: unknown key")));
    std::vector<std::string> warnings;
    (void)Scene::parse(R"({"objects": [{"shape": "box"}]})", "dark.json", [&](const Message& message) {
        warnings.push_back(to_string(message, "warning"));
    }).render({.viewing = {.size = {{4, 4}}}});
    EXPECT_THAT(warnings, ElementsAre(testing::StartsWith("dark.json: warning: the picture is black")));

    Scene scene = Scene::parse(card);
    EXPECT_THAT([&] { (void)scene.render({.spp = 0}); }, ThrowsMessage<Error>(HasSubstr("\"spp\" must be at least 1")));
    EXPECT_THAT([&] { scene.move_object("cart", {}); }, ThrowsMessage<Error>(HasSubstr("did you mean \"card\"")));
    const auto stop = [caller = std::this_thread::get_id()](double) {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        throw std::logic_error("enough");
    };
    EXPECT_THROW((void)scene.render({.viewing = {.size = {{800, 400}}}, .spp = 1 << 24, .progress = stop}),
                 std::logic_error);
    EXPECT_EQ(scene.render().color().at(0, 0, 2), 4);
}

}  // namespace
}  // namespace glimt::render
