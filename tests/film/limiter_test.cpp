#include <glimt/film/develop.h>
#include <glimt/film/limiter.h>

#include <gmock/gmock.h>

namespace glimt::test {
namespace {

TEST(Limiter, ScalesASampleAsAWholeOnceItsPathsHaveEnded) {
    Film film = make_film({.region = {0, 0, 1, 1}, .sample_limit = 2}, 1);
    Limiter limiter(film, 2);
    const uint32_t cell = limiter.open(0);
    ASSERT_TRUE(add(limiter.slate(), cell, {2, 0, 0}));
    limiter.keep(cell);
    limiter.settle();
    ASSERT_TRUE(add(limiter.slate(), cell, {2, 1, 0}));
    limiter.settle();
    EXPECT_THAT(color_of(film, 0, 1), testing::FieldsAre(2, 0.5, 0));
}

TEST(Limiter, LeavesCountsAndAlbedosAlone) {
    // So bright a scene that a count of one is far above the limit, in the film's units.
    Film film = make_film({.region = {0, 0, 1, 1}, .has_alpha = true, .has_albedo = true, .sample_limit = 1}, 0x1p40);
    Limiter limiter(film, 2);
    const uint32_t cell = limiter.open(0);
    count_miss(limiter.slate(), cell, 0.25f);
    add_share(limiter.slate(), Layer::Albedo, cell, grey(0.5f));
    limiter.settle();
    EXPECT_EQ(floats_of(develop_matte(film, 1))[0], 0.75f);
    EXPECT_EQ(floats_of(develop_shares(film, Layer::Albedo, 1))[0], 0.5f);
}

}  // namespace
}  // namespace glimt::test
