glimt_layer(light USES glimt_sampling glimt_texture LINKS TBB::tbb)
