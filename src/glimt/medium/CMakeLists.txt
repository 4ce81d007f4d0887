glimt_layer(medium USES glimt_sampling glimt_scene LINKS TBB::tbb)
