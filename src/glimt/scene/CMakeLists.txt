glimt_layer(scene USES glimt::geometry glimt::image LINKS TBB::tbb)
