#include <glimt/base/error.h>

#include "accel/rig.h"

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

const Backend robust_embree{AcceleratorKind::Embree, {}};

/// One triangle about the origin in z = 0, whose axes go from the first to the second while the shutter is open.
const Primitives& moving_triangle(Rig& rig, const Basis<double>& opening, const Basis<double>& closing) {
    rig.add(Mesh{.positions = {{-1, -1, 0}, {2, -1, 0}, {-1, 2, 0}}, .triangles = {{0, 1, 2}}}, {{}, opening});
    std::vector<PartInstance> parts = place(rig.scene);
    parts[0].motion = std::make_shared<const PartMotion>(PartMotion{{{{}, opening}, {{}, closing}}, nullptr});
    return rig.primitives = compile_primitives(rig.scene, parts, rig.textures);
}

TEST(Embree, TakesADirectionThatWouldOverflowInASmallCopy) {
    Rig rig;
    const Basis<double> small = scaling<double>({0x1p-16, 0x1p-16, 0x1p-16});
    const Ray<float> down{{0, 0, 0x1p-16f}, {0, 0, -0x1p50f}};
    const std::array queries{Query<float>{down, 1, 0.5f}, Query<float>{down, 0x1p-67f, 0.5f}};
    const Answers answers = ask(robust_embree, moving_triangle(rig, small, small), queries);
    EXPECT_EQ(answers.blocked, (std::vector{true, false}));
    EXPECT_NEAR(answers.hits[0].t * 0x1p66, 1, 1e-5);
}

TEST(Embree, RefusesAMeshThatBecomesFlatAndTakesOneThatShrinks) {
    const auto build = [](Vector<double> factors) {
        Rig rig;
        return make_accelerator(robust_embree, moving_triangle(rig, {}, scaling(factors))) != nullptr;
    };
    EXPECT_THROW(build({0, 0, 0}), Error);
    EXPECT_THROW(build({1, 1, 0}), Error);
    EXPECT_THROW(build({-1, -1, 1}), Error);
    EXPECT_THROW(build({1, 1, -2}), Error);
    EXPECT_TRUE(build({1e-6, 1e-6, 1e-6}));
}

TEST(Embree, ARayThatEndsBeforeItStartsIsNotBlocked) {
    Rig rig;
    const std::array queries{Query<float>{{{0, 0, 1}, {0, 0, -1}}, -1, 0}};
    EXPECT_FALSE(ask(robust_embree, moving_triangle(rig, {}, {}), queries).blocked[0]);
}

}  // namespace
}  // namespace glimt::test
