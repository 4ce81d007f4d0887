#include <glimt/film/variance.h>

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

/// The variance that is estimated for a pixel with these samples.
float estimated_variance(const std::vector<float>& samples) {
    Film film = make_film({.region = {0, 0, 1, 1}}, 1);
    VarianceEstimator estimator{std::vector<VarianceEstimator::Moments>(1)};
    int count = 0;
    for (const float sample : samples) {
        EXPECT_TRUE(add_light(film, 0, grey(sample)));
        if (ends_batch(++count)) end_batch(estimator, film, count);
    }
    return floats_of(resolve_variance(estimator, film, count))[0];
}

TEST(VarianceEstimator, OfAFewSamplesIsTheirVarianceOverTheirCount) {
    EXPECT_FLOAT_EQ(estimated_variance({1, 2, 3, 6}), 14.0f / 3 / 4);
}

TEST(VarianceEstimator, IsUnbiasedOverWholeAndUnendedBatches) {
    // The estimate is a quadratic form that ignores a constant. So for independent samples of variance 1, its mean is
    // the sum of its values for a single 1 in each place.
    for (const size_t count : {12, 23}) {
        double mean = 0;
        for (size_t place = 0; place < count; ++place) {
            std::vector<float> samples(count);
            samples[place] = 1;
            mean += estimated_variance(samples);
        }
        EXPECT_NEAR(mean, 1 / static_cast<double>(count), 1e-6) << count;
    }
}

}  // namespace
}  // namespace glimt::test
