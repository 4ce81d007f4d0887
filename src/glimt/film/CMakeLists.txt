glimt_layer(film USES glimt::scene glimt::simd LINKS TBB::tbb)
