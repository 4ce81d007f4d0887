#include <glimt/geometry/geometry.h>

#include "math/glm_oracle.h"
#include "math/helpers.h"

namespace glimt::test {
namespace {

constexpr std::array clip_spaces{ClipSpace::OpenGl, ClipSpace::Direct3d, ClipSpace::Metal, ClipSpace::Vulkan};

/// At the origin of a glTF world, looking along -z.
template <class F>
Projector<F> resting_projector(const std::optional<Matrix4<F>>& matrix, ClipSpace clip, Viewport<F> viewport) {
    return {{{}, rest_axes<F>(conventions::gltf)}, required(matrix), clip, viewport};
}

GLIMT_TEST_BOTH_PRECISIONS(Views);

TYPED_TEST(Views, OrthographicPixelsIgnoreDepth) {
    using F = TypeParam;
    for (const ClipSpace clip : clip_spaces) {
        const auto zoomed_to = [&](F width) {
            const ViewWindow<F> window = centered_window(width * 3 / 4, F(4) / 3);
            return resting_projector<F>(orthographic_matrix(window, 1, 100, clip), clip, {0, 0, 800, 600});
        };
        for (const F z : {F(-0.5), F(-7), F(-500)})
            EXPECT_TRUE(is_close(required(to_screen(zoomed_to(20), {5, 3, z})).pixel, {600, 180}, 800 * tolerance<F>));
        EXPECT_TRUE(is_close(required(to_screen(zoomed_to(10), {5, 3, -7})).pixel, {800, 60}, 800 * tolerance<F>));
        EXPECT_TRUE(is_close(at(required(ray_through(zoomed_to(20), {600, 180})), 7), {5, 3, -7}, tolerance<F>));
        EXPECT_FALSE(to_screen(zoomed_to(20), {5, 3, 1}));
    }
}

TYPED_TEST(Views, AViewportKeepsASphereRound) {
    using F = TypeParam;
    const Viewport<F> half{960, 0, 960, 1080};
    EXPECT_TRUE(is_close(aspect(half), 0.88889, 1e-5));
    const auto matrix = perspective_matrix(perspective_window(F(90), aspect(half)), 1, 100, ClipSpace::OpenGl);
    Projector<F> projector = resting_projector(matrix, ClipSpace::OpenGl, half);
    EXPECT_TRUE(
        is_close(required(to_screen(projector, {1, 1, -4})).pixel, {1440 + 135, 540 - 135}, 2000 * tolerance<F>));
    EXPECT_FALSE(to_screen(projector, {1, 1, 4}));
    EXPECT_FALSE(to_screen(projector, {1, 1, 0}));
    projector.viewport.height = 0;
    EXPECT_FALSE(ray_through(projector, {}));
}

TYPED_TEST(Views, PixelsMatchGlmAndLeadBackToTheirPoints) {
    using F = TypeParam;
    Dice<F> dice;
    for (int i = 0; i < 200; ++i) {
        const ClipSpace clip = clip_spaces[i % 4];
        const ViewWindow<F> window{dice.between(-1, -0.5), 1, dice.between(-1, -0.5), 0.5};
        const Projector<F> projector{
            dice.rigid_motion(), required(perspective_matrix(window, 1, 9, clip)), clip, {10, 0, 640, 480}};
        const Point<F> local = dice.point() + Vector<F>{0, 0, 3}, p = to_world(projector.pose, local);
        const auto [pixel, depth] = required(to_screen(projector, p));
        const glm::dmat4 lens = glm::frustumRH_NO<double>(window.left, window.right, window.bottom, window.top, 1, 9);
        const glm::dvec3 oracle =
            glm::project(to_glm(p), to_glm(view_matrix(projector.pose)), lens, glm::dvec4(10, 0, 640, 480));
        ASSERT_TRUE(is_close({pixel.x, pixel.y, depth}, {oracle.x, 480 - oracle.y, local.z}, 640 * tolerance<F>));
        ASSERT_TRUE(is_close(at(required(ray_through(projector, pixel)), depth), p, tolerance<F>));
    }
}

TYPED_TEST(Views, AFrustumHoldsWhatTheCameraSees) {
    using F = TypeParam;
    Dice<F> dice;
    for (const ClipSpace clip : clip_spaces) {
        const Frame<F> pose = dice.rigid_motion();
        const Matrix4<F> lens = required(perspective_matrix<F>({-1, 0.5, -0.25, 0.75}, 1, 2, clip));
        const Frustum<F> frustum = to_frustum(lens * view_matrix(pose), clip);
        for (int i = 0; i < 2000; ++i) {
            const auto [x, y, z] = dice.vector() * 2 + Vector<F>{0, 0, 1};
            const bool seen = z >= 1 && z <= 2 && x >= -z && x <= z / 2 && -y >= -z / 4 && -y <= z * 3 / 4;
            ASSERT_EQ(contains(frustum, to_world(pose, Point<F>{x, y, z})), seen);
        }
    }
}

TYPED_TEST(Views, AFrustumCullsSpheresAndBoxes) {
    using F = TypeParam;
    const auto up_to = [](F far) {
        return to_frustum(required(perspective_matrix<F>({}, 1, far, ClipSpace::OpenGl)), ClipSpace::OpenGl);
    };
    const Frustum<F> frustum = up_to(10);
    // This centre is sqrt(2) beyond the right plane.
    EXPECT_TRUE(may_overlap(frustum, Sphere<F>{{7, 0, -5}, F(1.42)}));
    EXPECT_FALSE(may_overlap(frustum, Sphere<F>{{7, 0, -5}, F(1.41)}));
    EXPECT_TRUE(may_overlap(frustum, Box<F>{{-99, -99, -99}, {99, 99, 99}}));
    EXPECT_TRUE(may_overlap(frustum, Box<F>{{5, 0, -6}, {9, 1, -2}}));
    EXPECT_FALSE(may_overlap(frustum, Box<F>{{7, 0, -6}, {9, 1, -2}}));
    EXPECT_FALSE(may_overlap(frustum, Box<F>{}));
    EXPECT_TRUE(contains(up_to(F(1e30)), {0, 0, -1e6})) << "the far plane is lost in rounding";
}

}  // namespace
}  // namespace glimt::test
