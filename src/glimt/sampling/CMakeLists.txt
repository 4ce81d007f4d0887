glimt_layer(sampling USES glimt::simd)
