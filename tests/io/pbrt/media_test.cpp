#include <io/pbrt/fixture.h>

namespace glimt::pbrt_test {

class PbrtMedia : public Pbrt {
  protected:
    static std::string definition(const std::string& kind, const std::string& parameters) {
        return R"(MakeNamedMedium "m" "string type" ")" + kind + "\" " + parameters;
    }
    /// That of the nearest voxel.
    static float density_at(const Medium& medium, Point<double> world) {
        const Point<double> p = to_world(inverse(medium.placement).value_or(Frame<double>{}), world);
        const auto nearest = [](double place) { return static_cast<int>(std::lround(place)); };
        const int x = nearest(p.x), y = nearest(p.y), z = nearest(p.z), side = DensityGrid::brick_side;
        const DensityGrid::Brick brick = medium.grid->brick_at({x / side, y / side, z / side});
        return medium.grid->densities[brick.densities][corner_index({x % side, y % side, z % side})];
    }
    Medium medium(const std::string& kind, const std::string& parameters) {
        return world("Translate 10 0 0 " + definition(kind, parameters) + R"( MediumInterface "m" "")").media.at(0);
    }
};

TEST_F(PbrtMedia, AHomogeneousMediumIsScaledAndMayEmit) {
    const Medium fog = medium("homogeneous", R"("rgb sigma_a" [1 2 3] "float scale" 2 "float g" -.5
        "rgb Le" [1 0 2] "float Lescale" 3)");
    EXPECT_THAT(fog.absorption, is_rgb(2, 4, 6));
    EXPECT_THAT(fog.scattering, is_rgb(2, 2, 2));
    EXPECT_THAT(fog.emission, is_rgb(3, 0, 6));
    EXPECT_EQ(fog.anisotropy, -0.5f);
    EXPECT_THAT(medium("homogeneous", R"("string preset" "Skin1")").scattering, is_rgb(0.74f, 0.88f, 1.01f));
    EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(PbrtMedia, AGridFillsItsBoxWhereItWasDefined) {
    const Medium smoke =
        medium("uniformgrid", R"("integer ny" 2 "float density" [3 5] "point3 p0" [1 -1 0] "point3 p1" [-1 3 1])");
    EXPECT_THAT(to_world(smoke.placement, smoke.grid->bounds.min), is_near(9, -1, 0));
    EXPECT_THAT(to_world(smoke.placement, smoke.grid->bounds.max), is_near(11, 3, 1));
    EXPECT_EQ(density_at(smoke, {10, 0, 0.5}), 3);
    EXPECT_EQ(density_at(smoke, {10, 2, 0.5}), 5);
    EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(PbrtMedia, OtherKindsGetTheNearestAndOneWarning) {
    const Medium tinted =
        medium("rgbgrid", R"("integer nx" 2 "rgb sigma_a" [1 2 3 2 4 6] "rgb sigma_s" [0 0 0 0 0 0])");
    EXPECT_THAT(tinted.absorption * density_at(tinted, {10.75, 0.5, 0.5}), is_rgb(2, 4, 6));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("Medium \"rgbgrid\" is not supported")));

    const Medium cloud = medium("cloud", R"("float wispiness" 2)");
    EXPECT_GT(density_at(cloud, {10.5, 0.05, 0.5}), 10 * density_at(cloud, {10.5, 0.95, 0.5}));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("Medium \"cloud\" is not supported")));
}

TEST_F(PbrtMedia, TheCameraIsInTheOutsideMediumUnlessTheIntegratorLeavesMediaOut) {
    const std::string start = definition("homogeneous", R"(MediumInterface "" "m" Camera "perspective" )");
    const std::string rest = R"( WorldBegin Shape "sphere" MediumInterface "m" "" Shape "sphere")";
    const Scene foggy = read(start + rest);
    EXPECT_EQ(foggy.atmosphere, 0);
    EXPECT_EQ(foggy.materials.at(0).boundary, (MediumBoundary{.outside = 0}));
    EXPECT_EQ(foggy.materials.at(1).boundary, (MediumBoundary{.inside = 0}));

    const Scene clear = read(start + R"(Integrator "path")" + rest);
    EXPECT_TRUE(clear.media.empty() && !clear.atmosphere && !clear.materials.at(0).boundary);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("leaves media out")));
}

TEST_F(PbrtMedia, BadMediaAreRefused) {
    const auto grid = [&](const char* parameters) { return world_refusal(definition("uniformgrid", parameters)); };
    EXPECT_THAT(grid(R"("integer nx" 999999 "integer nz" 999999 "float density" [1 2])"),
                HasSubstr("needs a value for each of 999999 x 1 x 999999 cells, but has 2"));
    EXPECT_THAT(grid(R"("float density" -1)"), HasSubstr("it must be at least 0"));
    EXPECT_THAT(grid(R"("float density" 1 "point3 p1" [1 0 1])"), HasSubstr("has no volume"));
    EXPECT_THAT(world_refusal(definition("heterogeneous", "")), HasSubstr("pbrt --upgrade"));
    EXPECT_THAT(world_refusal(definition("cloud", definition("cloud", ""))), HasSubstr("is already defined"));
}

}  // namespace glimt::pbrt_test
