glimt_layer(simd USES glimt::base glimt::math)
