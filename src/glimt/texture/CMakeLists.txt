glimt_layer(texture SOURCES texture.cpp USES glimt::scene glimt::simd)
