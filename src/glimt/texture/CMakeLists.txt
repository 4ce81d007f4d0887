glimt_layer(texture USES glimt_scene glimt_simd)
