glimt_layer(photon USES glimt_sampling LINKS TBB::tbb)
