glimt_layer(light USES glimt::sampling glimt::texture LINKS TBB::tbb)
