#include <io/pbrt/fixture.h>

namespace glimt::pbrt_test {

class PbrtSpectra : public Pbrt {
  protected:
    Rgb<float> light(const std::string& parameter, const std::string& before = "") {
        return material(before + R"( AreaLightSource "diffuse" )" + parameter).emission.value;
    }
    /// A medium's coefficients come through unchanged, whatever their size.
    Rgb<float> colour(const std::string& type, const std::string& value, const std::string& before = "") {
        return world(before + R"( MakeNamedMedium "m" "string type" "homogeneous" ")" + type + " sigma_a\" " + value +
                     R"( MediumInterface "m")")
            .media.at(0)
            .absorption;
    }
    static auto is_about(float r, float g, float b, float error) {
        using testing::FloatNear;
        return testing::FieldsAre(FloatNear(r, error), FloatNear(g, error), FloatNear(b, error));
    }
    /// The colour of luminance 1 with this chromaticity, by the matrix of IEC 61966-2-1.
    static auto has_chromaticity(float x, float y) {
        const float cx = x / y, cz = (1 - x - y) / y;
        return is_about(3.2406f * cx - 1.5372f - 0.4986f * cz, -0.9689f * cx + 1.8758f + 0.0415f * cz,
                        0.0557f * cx - 0.2040f + 1.0570f * cz, 3e-3f);
    }
};

TEST_F(PbrtSpectra, LightsHaveTheCiesChromaticitiesAndALuminanceOfOne) {
    EXPECT_THAT(light(R"("blackbody L" 2856)"), has_chromaticity(0.44757f, 0.40745f));
    EXPECT_THAT(light(R"("blackbody L" 10000)"), has_chromaticity(0.2807f, 0.2884f));
    EXPECT_THAT(light(R"("spectrum L" "stdillum-A")"), has_chromaticity(0.44757f, 0.40745f));
    EXPECT_THAT(light(R"("spectrum L" "stdillum-F11")"), has_chromaticity(0.38052f, 0.37713f));
    EXPECT_THAT(light(R"("spectrum L" [300 7 900 7])"), has_chromaticity(1.0f / 3, 1.0f / 3));
    EXPECT_THAT(light(R"("blackbody L" 0)"), is_rgb(0, 0, 0));
    EXPECT_EQ(light(R"("blackbody L" 1000)").b, 0);
}

TEST_F(PbrtSpectra, AFlatSpectrumIsAGreyOfItsValueAndLongWavesAreRed) {
    EXPECT_THAT(colour("spectrum", "[300 .25 900 .25]"), is_rgb(0.25, 0.25, 0.25));
    const Rgb<float> red = colour("spectrum", "[600 1 900 1]");
    EXPECT_TRUE(red.r > 0.5f && red.g == 0 && red.b == 0);
    colour("spectrum", "[.4 1 .7 1]");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("the spectrum is black")));
}

TEST_F(PbrtSpectra, ASpectrumMayComeFromAFile) {
    folder.write("spds/a.spd", "# nm value\r\n300 2\r\n900 2\r\n");
    EXPECT_THAT(colour("spectrum", R"("spds/a.spd")"), is_rgb(2, 2, 2));

    folder.write("odd.spd", "300 2 900");
    folder.write("words.spd", "300 2\n900 two");
    const auto refusal_of = [&](const std::string& value) {
        return world_refusal(R"(LightSource "point" "spectrum I" )" + value);
    };
    EXPECT_THAT(refusal_of(R"("odd.spd")"), HasSubstr("2:21: error: \"odd.spd\" must hold pairs"));
    EXPECT_THAT(refusal_of(R"("words.spd")"), HasSubstr("words.spd:2:5: error: expected a number"));
    EXPECT_THAT(refusal_of(R"("glass-BK8")"), HasSubstr("did you mean \"glass-BK7\""));
    EXPECT_THAT(refusal_of("[500 1 400 1]"), HasSubstr("must rise, but 400 follows 500"));
}

TEST_F(PbrtSpectra, RgbIsConvertedFromTheCurrentColorSpace) {
    // ITU-R BT.2087 has these for Rec. 709's red in Rec. 2020.
    const std::string wide = R"(ColorSpace "rec2020")";
    EXPECT_THAT(colour("rgb", "[.6274 .0691 .0164]", wide), is_about(1, 0, 0, 1e-3f));
    EXPECT_THAT(colour("rgb", "[1 .5 0]", "AttributeBegin " + wide + " AttributeEnd"), is_rgb(1, 0.5, 0));

    const std::string aces = R"(ColorSpace "aces2065-1")";
    EXPECT_THAT(colour("rgb", "[1 1 1]", aces), is_about(1, 1, 1, 1e-5f));
    EXPECT_THAT(light(R"("rgb L" [1 1 1])", aces), has_chromaticity(0.32168f, 0.33767f));
}

TEST_F(PbrtSpectra, AMetalsSampledIndexKeepsItsReflectance) {
    const auto metal = std::get<ConductorSurface>(
        material(R"(Material "conductor" "spectrum eta" [400 .2 700 .2] "spectrum k" [400 3 700 3])").surface);
    const ComplexIor index = metal.ior.value_or(ComplexIor{});
    EXPECT_THAT(index.eta.value, is_about(0.2f, 0.2f, 0.2f, 1e-5f));
    EXPECT_THAT(index.k.value, is_about(3, 3, 3, 1e-5f));
}

}  // namespace glimt::pbrt_test
