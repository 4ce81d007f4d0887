#include <glimt/simd/isa.h>

#include <gtest/gtest.h>

#include <bit>
#include <limits>

namespace glimt::test {
namespace {

bool has_denormals() {
    const volatile float smallest = std::numeric_limits<float>::min();
    const volatile float half = smallest / 2;
    return std::bit_cast<uint32_t>(float{half}) != 0;
}

TEST(FlushDenormals, RestoresTheModeThatItFound) {
#if !defined(__x86_64__) && !defined(__aarch64__)
    GTEST_SKIP() << "this CPU's mode is left alone";
#endif
    {
        const FlushDenormals outer;
        {
            const FlushDenormals inner;
            EXPECT_FALSE(has_denormals());
        }
        EXPECT_FALSE(has_denormals());
    }
    EXPECT_TRUE(has_denormals());
}

}  // namespace
}  // namespace glimt::test
