#include <glimt/light/motion.h>

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

TEST(MovingLight, FillsTheSolidAngleOfItsStretchedShape) {
    const std::vector<MotionKeys> motions{MotionKeys{Frame<double>{}, Frame<double>{{}, scaling<double>({1, 1, 3})}}};
    const MotionTransform<float> doubled = motion_at<float>(motions, 0, 0.5f);
    const auto moved = [&](Vector<float> direction) {
        return moved_sample<float>({direction, grey(1.0f), 1, direction}, doubled, {}, false);
    };
    // A small light along z is now twice as far, and one along x twice as tall.
    EXPECT_FLOAT_EQ(moved({0, 0, 1}).weight.r, 0.25f);
    EXPECT_FLOAT_EQ(moved({0, 0, 1}).pdf, 4);
    EXPECT_FLOAT_EQ(moved({1, 0, 0}).weight.r, 2);
    EXPECT_FLOAT_EQ(moved({1, 0, 0}).pdf, 0.5f);
}

}  // namespace
}  // namespace glimt::test
