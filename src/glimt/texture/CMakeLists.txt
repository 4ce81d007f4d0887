glimt_layer(texture USES glimt::scene glimt::simd)
