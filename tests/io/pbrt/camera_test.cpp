#include <io/pbrt/fixture.h>

namespace glimt::pbrt_test {
namespace {

auto basics(const ImageSettings& image) {
    return std::tuple(image.width, image.height, image.spp, image.max_depth, image.seed, image.filter.kind,
                      image.filter.radius.y);
}

}  // namespace

TEST_F(Pbrt, AnEmptyWorldHasPbrtsDefaults) {
    const Scene scene = world("");
    EXPECT_THAT(basics(scene.image), testing::FieldsAre(1280, 720, 16, 5, 0, Filter::Kind::Gaussian, 1.5));
    EXPECT_EQ(scene.output_name, "");
    EXPECT_THAT(std::get<Perspective>(scene.cameras.at(0).projection), testing::FieldsAre(90, Across::ShorterSide));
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

/// The camera of an image that is 10 pixels wide and 30 high.
class PbrtCamera : public Pbrt {
  protected:
    Camera camera(const std::string& text) {
        return read(text + R"( Film "rgb" "integer xresolution" 10 "integer yresolution" 30 WorldBegin)").cameras.at(0);
    }
    static auto is_pinhole(double fx, double fy, double cx, double cy) {
        using testing::_, testing::DoubleNear, testing::FieldsAre;
        return testing::VariantWith<Calibrated>(FieldsAre(FieldsAre(DoubleNear(fx, 1e-9), DoubleNear(fy, 1e-9)),
                                                          FieldsAre(DoubleNear(cx, 1e-9), DoubleNear(cy, 1e-9)), 0, _,
                                                          _));
    }
};

TEST_F(PbrtCamera, AnOrthographicScreensShorterSideSpansTwoUnlessAWindowIsGiven) {
    EXPECT_THAT(std::get<Orthographic>(camera(R"(Camera "orthographic")").projection),
                testing::FieldsAre(testing::DoubleEq(2), std::nullopt, Across::ShorterSide));
    const Camera shifted = camera(R"(Camera "orthographic" "float screenwindow" [3 0 1 5])");
    EXPECT_THAT(std::get<Orthographic>(shifted.projection), testing::FieldsAre(4, 3, Across::Height));
    EXPECT_THAT(shifted.pose.origin, is_near(1.5, 3, 0));
    EXPECT_THAT(shifted.pose.axes.x, is_near(-1, 0, 0));
    EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(PbrtCamera, APerspectiveWindowMayBeShiftedOrStretched) {
    EXPECT_THAT(camera(R"(Camera "perspective" "float screenwindow" [0 2 -1 2])").projection, is_pinhole(5, 10, 0, 20));
    EXPECT_THAT(camera(R"(Camera "perspective" "float frameaspectratio" 2)").projection, is_pinhole(2.5, 15, 5, 15));
    EXPECT_THAT(camera(R"(Scale 2 1 1 Camera "perspective")").projection, is_pinhole(10, 5, 5, 15));
    EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(PbrtCamera, AnOrthographicLensLiesOnTheAxisAsInPbrt) {
    const Camera lens = camera(R"(Camera "orthographic" "float lensradius" .1 "float focaldistance" 4)");
    EXPECT_THAT(lens.projection, is_pinhole(20, 20, 5, 15));
    EXPECT_EQ(lens.lens_radius, 0.1);
}

TEST_F(PbrtCamera, ALensSystemBecomesAThinLens) {
    // The lensmaker's equation gives 1 / (0.5 (1/50 + 1/50)) = 50 mm, and the stop makes it f/10.
    folder.write("lens.dat", "# radius thickness index aperture\n0 1 0 20\n50 0 1.5 20\n-50 0 1 20\n");
    const Scene scene = read(R"(Camera "realistic" "string lensfile" "lens.dat" "float aperturediameter" 5
        "float focusdistance" 1e9 Film "rgb" "integer xresolution" 4 "integer yresolution" 3 "float diagonal" 50
        WorldBegin)");
    EXPECT_NEAR(scene.cameras.at(0).lens_radius, 0.0025, 1e-12);
    EXPECT_NEAR(std::get<Perspective>(scene.cameras[0].projection).fov_degrees, std::atan(0.3) * 360 / pi<double>,
                1e-6);
    EXPECT_NEAR(scene.image.sensitivity, pi<double> / 400, 1e-8);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("Camera \"realistic\" is not supported; a thin lens")));

    EXPECT_EQ(camera(R"(Camera "realistic" "string lensfile" "none.dat")").lens_radius, 0);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("a pinhole of 50 mm is used")));
}

TEST_F(Pbrt, ACropIsRoundedUpToPixels) {
    const std::string film = R"(Film "rgb" "integer xresolution" 10 "integer yresolution" 20 )";
    const auto crop = [&](const char* text) { return read(film + text + " WorldBegin").image.crop; };
    EXPECT_THAT(crop(R"("float cropwindow" [.75 .1 .51 2])"), testing::Optional(testing::FieldsAre(1, 11, 7, 9)));
    EXPECT_THAT(crop(R"("integer pixelbounds" [2 5 -1 4])"), testing::Optional(testing::FieldsAre(2, 0, 3, 4)));
    EXPECT_THAT(refusal(film + R"("float cropwindow" [.51 .59 0 1])"), HasSubstr("the crop holds no pixel"));
    EXPECT_THAT(refusal(film + R"("float cropwindow" [0 1])"), HasSubstr("takes four values, not 2"));
}

TEST_F(Pbrt, TheShutterAndIsoExposeTheFilmBeforeSamplesAreLimited) {
    const Scene scene = read(R"(Film "rgb" "float iso" 800 "float maxcomponentvalue" 10
        Camera "perspective" "float shutteropen" .25 "float shutterclose" .5 WorldBegin)");
    EXPECT_EQ(scene.image.sensitivity, 2);
    EXPECT_EQ(scene.image.sample_limit, 5);
    EXPECT_THAT(warnings, ElementsAre());
    EXPECT_THAT(refusal(R"(Camera "perspective" "float shutterclose" 0)"), HasSubstr("the shutter never opens"));
}

TEST_F(Pbrt, WhiteBalanceMakesItsDaylightWhite) {
    const Scene scene = read(R"(Film "rgb" "float whitebalance" 5000 WorldBegin)");
    const Vector<double> d50{1.176, 0.976, 0.722};
    const Vector<double> seen = to_world(scene.image.white_balance.value_or(Basis<double>{}), d50);
    EXPECT_LT(length(seen - Vector<double>{1, 1, 1}), 3e-3);
}

TEST_F(Pbrt, FiltersTakeTheirParameters) {
    const auto filter = [&](const std::string& text) {
        return read("PixelFilter " + text + " WorldBegin").image.filter;
    };
    using testing::_, testing::FieldsAre;
    EXPECT_THAT(filter(R"("mitchell" "float B" 0 "float C" .5 "float yradius" 3)"),
                FieldsAre(Filter::Kind::Mitchell, FieldsAre(2, 3), _, 0, 0.5, _));
    EXPECT_THAT(filter(R"("sinc" "float tau" 2)"), FieldsAre(Filter::Kind::Sinc, FieldsAre(4, 4), _, _, _, 2));
}

}  // namespace glimt::pbrt_test
