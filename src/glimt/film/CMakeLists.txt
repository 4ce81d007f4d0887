glimt_layer(film USES glimt_sampling glimt_scene glimt_simd LINKS TBB::tbb)
