#include <glimt/math/projection.h>

#include "math/glm_oracle.h"
#include "math/helpers.h"

namespace glimt::test {
namespace {

GLIMT_TEST_BOTH_PRECISIONS(Projections);

TYPED_TEST(Projections, FieldOfViewSetsTheScale) {
    using F = TypeParam;
    const auto y_scale = [](F degrees) {
        return required(perspective_matrix(perspective_window(degrees, 2), 1, 10, ClipSpace::OpenGl)).columns[1][1];
    };
    EXPECT_TRUE(is_close({y_scale(90), y_scale(60)}, {1, 1.73205}, 1e-5));
}

TYPED_TEST(Projections, EveryClipSpaceMatchesGlm) {
    using F = TypeParam;
    const ViewWindow<F> window{-1, 2, -0.5, 0.25};
    const glm::dmat4 flip = glm::scale(glm::dmat4(1), {1, -1, 1});
    const glm::dmat4 deep = glm::frustumRH_ZO(-2.0, 4.0, -1.0, 0.5, 2.0, 50.0);
    const glm::dmat4 flat = glm::orthoRH_ZO(-1.0, 2.0, -0.5, 0.25, 2.0, 50.0);
    const auto check = [&](ClipSpace clip, const glm::dmat4& perspective, const glm::dmat4& orthographic) {
        EXPECT_TRUE(is_close(perspective_matrix(window, 2, 50, clip), from_glm(perspective), tolerance<F>));
        EXPECT_TRUE(is_close(orthographic_matrix(window, 2, 50, clip), from_glm(orthographic), tolerance<F>));
    };
    check(ClipSpace::OpenGl, glm::frustumRH_NO(-2.0, 4.0, -1.0, 0.5, 2.0, 50.0),
          glm::orthoRH_NO(-1.0, 2.0, -0.5, 0.25, 2.0, 50.0));
    check(ClipSpace::Direct3d, deep, flat);
    check(ClipSpace::Metal, deep, flat);
    check(ClipSpace::Vulkan, flip * deep, flip * flat);
    EXPECT_TRUE(is_close(perspective_matrix(perspective_window<F>(40, 1.5), 2, 50, ClipSpace::OpenGl),
                         from_glm(glm::perspectiveRH_NO(glm::radians(40.0), 1.5, 2.0, 50.0)), tolerance<F>));
}

TYPED_TEST(Projections, ViewMatrixMatchesGlm) {
    using F = TypeParam;
    Dice<F> dice;
    // GLM's left-handed view space looks along +z.
    const glm::dmat4 flip = glm::scale(glm::dmat4(1), {1, 1, -1});
    for (int i = 0; i < 100; ++i) {
        const Point<F> eye = dice.point(), target = dice.point();
        const Vector<F> up = dice.vector();
        ASSERT_TRUE(is_close(view_matrix(look_at(eye, target, up).pose),
                             from_glm(glm::lookAtRH(to_glm(eye), to_glm(target), to_glm(up))), tolerance<F>));
        ASSERT_TRUE(is_close(view_matrix(look_at(eye, target, up, Hand::Left).pose),
                             from_glm(flip * glm::lookAtLH(to_glm(eye), to_glm(target), to_glm(up))), tolerance<F>));
    }
}

TYPED_TEST(Projections, AViewWithoutVolumeHasNoMatrix) {
    using F = TypeParam;
    for (const F degrees : {F(0), F(180), F(400)})
        EXPECT_FALSE(perspective_matrix(perspective_window(degrees, 1), 1, 2, ClipSpace::OpenGl));
    EXPECT_FALSE(perspective_matrix<F>({}, 0, 2, ClipSpace::OpenGl));
    EXPECT_FALSE(orthographic_matrix<F>({}, 2, 2, ClipSpace::OpenGl));
    EXPECT_FALSE(orthographic_matrix<F>({}, 2, infinity<F>, ClipSpace::OpenGl));
}

}  // namespace
}  // namespace glimt::test
