glimt_layer(scene USES glimt_geometry glimt_image LINKS TBB::tbb)
