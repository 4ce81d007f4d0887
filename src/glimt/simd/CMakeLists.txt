glimt_layer(simd USES glimt_base glimt_math)
