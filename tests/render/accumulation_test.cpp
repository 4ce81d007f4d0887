#include <glimt/store/checkpoint.h>

#include "render/rig.h"
#include "support/files.h"

namespace glimt::test {
namespace {

TEST(Accumulation, ACancelledRoundShowsEachPixelsOwnMeanAndIsFinishedLater) {
    const Scene scene = ball_on_floor(32);
    const Renderer renderer(scene, {.tile = 8}), other(scene, {.tile = 5});
    const Request request{.passes = {Pass::Variance}, .method = {.learns = false}};
    const auto rendered = [&](int samples) {
        Accumulation accumulation = start_accumulation(renderer, request);
        accumulate(accumulation, renderer, {.samples = samples});
        return accumulation;
    };
    Accumulation accumulation = rendered(2);
    accumulate(accumulation, renderer, {.samples = 9, .is_cancelled = cancel_at(10), .grace_seconds = 0});

    // It is asked once before the round. The first eight tiles are the upper half.
    std::vector<float> expected = pixels_of(rendered(2));
    std::copy_n(pixels_of(rendered(3)).begin(), expected.size() / 2, expected.begin());
    EXPECT_EQ(accumulation.samples, 2);
    EXPECT_EQ(pixels_of(accumulation), expected);

    const Folder folder;
    const std::filesystem::path file = folder.write("checkpoint", "");
    save_checkpoint(file, accumulation, {}, AcceleratorKind::Bvh);
    accumulation = load_checkpoint(file, other, request, {}, [](const Message& message) { FAIL() << message.cause; });
    accumulate(accumulation, other, {.samples = 9, .is_cancelled = cancel_at(4), .grace_seconds = 0});
    accumulate(accumulation, other, {.samples = 9});
    const Accumulation unbroken = rendered(9);
    EXPECT_EQ(pixels_of(accumulation), pixels_of(unbroken));
    EXPECT_EQ(floats_of(resolve_variance(accumulation.variance, accumulation.film, 9)),
              floats_of(resolve_variance(unbroken.variance, unbroken.film, 9)));
}

}  // namespace
}  // namespace glimt::test
