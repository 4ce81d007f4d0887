glimt_layer(learn USES glimt_film glimt_sampling LINKS TBB::tbb)
