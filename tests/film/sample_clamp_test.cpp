#include <glimt/film/resolve.h>
#include <glimt/film/sample_clamp.h>

#include <gmock/gmock.h>

namespace glimt::test {
namespace {

TEST(SampleClamp, ScalesASampleAsAWholeOnceItsPathsHaveEnded) {
    Film film = make_film({.region = {0, 0, 1, 1}, .sample_limit = 2}, 1);
    SampleClamp clamp(film, 2);
    const uint32_t sample = clamp.begin_sample(0);
    ASSERT_TRUE(add_light(clamp.buffer(), 3 * sample, {2, 0, 0}));
    clamp.keep(sample);
    clamp.flush();
    ASSERT_TRUE(add_light(clamp.buffer(), 3 * sample, {2, 1, 0}));
    clamp.flush();
    EXPECT_THAT(color_of(film, 0, 1), testing::FieldsAre(2, 0.5, 0));
}

TEST(SampleClamp, ScalesPassesByTheirColoursFactor) {
    Film film = make_film({.region = {0, 0, 1, 1}, .light_groups = {"other"}, .sample_limit = 2}, 1);
    SampleClamp clamp(film, 2);
    const uint32_t first = clamp.begin_sample(0) * film.sums_per_pixel;
    ASSERT_TRUE(add_light(clamp.buffer(), first, grey(8.0f)));
    ASSERT_TRUE(add_light(clamp.buffer(), first + film.offsets.light_groups, grey(1.0f)));
    clamp.flush();
    EXPECT_EQ(floats_of(resolve_light(film, film.offsets.light_groups, 1))[0], 0.25f);
}

TEST(SampleClamp, LeavesCoverageAndAlbedoAlone) {
    // So bright a scene that a weight of one is far above the limit, in the film's units.
    Film film = make_film(
        {.region = {0, 0, 1, 1}, .has_transparent_background = true, .has_albedo = true, .sample_limit = 1}, 0x1p40);
    SampleClamp clamp(film, 2);
    const uint32_t first = clamp.begin_sample(0) * film.sums_per_pixel;
    ASSERT_TRUE(add_light(clamp.buffer(), first, grey(8.0f)));
    add_weight(clamp.buffer(), first + film.offsets.missed, 0.25f);
    add_weight(clamp.buffer(), first + film.offsets.albedo, 0.5f);
    clamp.flush();
    EXPECT_EQ(floats_of(resolve_coverage(film, 1))[0], 0.75f);
    EXPECT_EQ(floats_of(resolve_weighted(film, film.offsets.albedo, 1))[0], 0.5f);
}

}  // namespace
}  // namespace glimt::test
