glimt_layer(light USES glimt_medium glimt_sampling glimt_texture LINKS TBB::tbb)
