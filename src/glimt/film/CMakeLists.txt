glimt_layer(film USES glimt_scene glimt_simd LINKS TBB::tbb)
