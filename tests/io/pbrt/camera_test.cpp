#include <io/pbrt/fixture.h>

namespace glimt::pbrt_test {

auto basics(const ImageSettings& image) {
    return std::tuple(image.width, image.height, image.spp, image.max_depth, image.seed, image.filter.kind,
                      image.filter.radius.y);
}

TEST_F(Pbrt, AnEmptyWorldHasPbrtsDefaults) {
    const Scene scene = world("");
    EXPECT_THAT(basics(scene.image), testing::FieldsAre(1280, 720, 16, 5, 0, Filter::Kind::Gaussian, 1.5));
    EXPECT_EQ(scene.output_name, "");
    EXPECT_THAT(std::get<Perspective>(scene.cameras.at(0).projection),
                testing::FieldsAre(90, Perspective::Across::ShorterSide));
    EXPECT_THAT(scene.cameras[0].pose.axes.z, is_near(0, 0, 1));
}

TEST_F(Pbrt, SettingsAreReadAndTheFilmCannotChooseAFolder) {
    const Scene scene =
        read(R"(Film "rgb" "integer xresolution" 30 "integer yresolution" 20 "string filename" "../x/a.png"
        Sampler "stratified" "integer xsamples" 3 "integer seed" 7 PixelFilter "triangle"
        Integrator "volpath" "integer maxdepth" 0 WorldBegin)");
    EXPECT_THAT(basics(scene.image), testing::FieldsAre(30, 20, 12, 0, 7, Filter::Kind::Tent, 2));
    EXPECT_EQ(scene.output_name, "a.png");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("Sampler \"stratified\" is not supported; Sobol points are used")));
}

TEST_F(Pbrt, SettingsStayWithinTheLimits) {
    EXPECT_THAT(refusal(R"(Film "rgb" "integer xresolution" 40000)"), HasSubstr("is 40000, but the limit is 32768"));
    EXPECT_THAT(refusal(R"(Sampler "zsobol" "integer pixelsamples" 0)"), HasSubstr("it must be at least 1"));
    EXPECT_THAT(refusal(R"(Sampler "stratified" "integer xsamples" 99999 "integer ysamples" 99999)"),
                HasSubstr("limit"));
    EXPECT_THAT(refusal(R"(Camera "perspective" "float fov" 180)"), HasSubstr("limit"));
}

TEST_F(Pbrt, LookAtIsLeftHandedUnlessAScaleMirrorsIt) {
    const std::string rest = R"(LookAt 1 2 5  1 2 0  0 1 0 Camera "perspective" WorldBegin)";
    // The image's right is up x forward.
    const auto pose_with_right = [](double x) {
        return testing::FieldsAre(is_near(1, 2, 5),
                                  testing::FieldsAre(is_near(x, 0, 0), is_near(0, -1, 0), is_near(0, 0, -1)));
    };
    EXPECT_THAT(read(rest).cameras.at(0).pose, pose_with_right(-1));
    EXPECT_THAT(read("Scale -1 1 1 " + rest).cameras.at(0).pose, pose_with_right(1));
    EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(Pbrt, ALensIsMeasuredInCameraSpace) {
    const Camera camera = read(R"(Scale .5 .5 .5 Camera "perspective" "float lensradius" .25 "float focaldistance" 3
        WorldBegin)")
                              .cameras.at(0);
    EXPECT_EQ(camera.lens_radius, 0.5);
    EXPECT_EQ(camera.focus_distance, 6);
    EXPECT_THAT(camera.pose.axes.x, is_near(1, 0, 0));
}

TEST_F(Pbrt, TheScreensShorterSideSpansTwoUnlessAWindowIsGiven) {
    const auto projection = [&](const std::string& camera) {
        return read("Camera " + camera + R"( Film "rgb" "integer xresolution" 10 "integer yresolution" 30 WorldBegin)")
            .cameras.at(0)
            .projection;
    };
    EXPECT_DOUBLE_EQ(std::get<Orthographic>(projection(R"("orthographic")")).height, 6);
    EXPECT_DOUBLE_EQ(std::get<Orthographic>(projection(R"("orthographic" "float screenwindow" [-2 2 -6 6])")).height,
                     12);
    EXPECT_THAT(std::get<Perspective>(projection(R"("perspective" "float screenwindow" [-.25 .25 -.75 .75])")),
                testing::FieldsAre(testing::DoubleNear(2 * std::atan(0.75) * 180 / pi<double>, 1e-9),
                                   Perspective::Across::Height));
    EXPECT_THAT(warnings, ElementsAre());
    projection(R"("orthographic" "float screenwindow" [0 2 -3 3])");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("a shifted or stretched screen window is not supported")));
}

}  // namespace glimt::pbrt_test
