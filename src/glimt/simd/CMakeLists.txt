glimt_layer(simd SOURCES isa.cpp USES glimt::base glimt::math)
