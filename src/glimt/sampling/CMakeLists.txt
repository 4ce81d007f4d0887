glimt_layer(sampling SOURCES discrete.cpp quadtree.cpp USES glimt::simd)
