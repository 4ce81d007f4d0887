#include <glimt/image/non_finite.h>

#include <gmock/gmock.h>

#include <cmath>

namespace glimt {

TEST(NonFinite, AnOverflowTakesTheGreatestNeighbourAndANanTheMean) {
    Image image{9, 1, 1, std::vector<float>{1, INFINITY, 5, 0, 2, NAN, 4, 9, 9}};
    std::vector<std::string> warnings;
    replace_non_finite(image, {"sky.exr"},
                       [&](const Message& message) { warnings.push_back(to_string(message, "warning")); });
    EXPECT_THAT(floats_of(image), testing::ElementsAre(1, 5, 5, 0, 2, 3, 4, 9, 9));
    EXPECT_THAT(warnings, testing::ElementsAre(testing::StartsWith("sky.exr: warning: pixel (1, 0)")));
}

TEST(NonFinite, APatchAtTheBorderIsFilledFromItsRim) {
    std::vector<float> values(size_t{2} * 16 * 3, 1000);
    std::fill_n(values.begin(), 2 * 4 * 3, INFINITY);
    Image image{2, 16, 3, values};
    replace_non_finite(image, {}, [](const Message&) {});
    EXPECT_THAT(floats_of(image), testing::Each(1000));
}

TEST(NonFinite, ManyAreAnError) {
    Image image{3, 1, 1, std::vector<float>{1, 1, NAN}};
    EXPECT_THROW(replace_non_finite(image, {}, [](const Message&) {}), Error);
}

}  // namespace glimt
