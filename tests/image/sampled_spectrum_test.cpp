#include <glimt/image/sampled_spectrum.h>

#include "support/uniforms.h"

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

TEST(SampledSpectrum, AnAlbedoKeepsItsColourAndMakesNoLight) {
    Uniforms uniforms;
    for (int i = 0; i < 300; ++i) {
        const auto channel = [&] { return clamp(1.4 * uniforms.number() - 0.2, 0.0, 1.0); };
        const Rgb<double> color{channel(), channel(), channel()};
        const SampledSpectrum spectrum = albedo_spectrum(color);
        const Rgb<double> error = color_of(spectrum) - color;
        ASSERT_LT(max(max_component(error), max_component(error * -1.0)), 0.01)
            << color.r << " " << color.g << " " << color.b;
        for (const double value : spectrum) ASSERT_TRUE(value >= 0 && value <= 1);
    }
}

}  // namespace
}  // namespace glimt::test
