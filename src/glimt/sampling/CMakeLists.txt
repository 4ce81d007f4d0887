glimt_layer(sampling USES glimt_simd)
