glimt_layer(displacement USES glimt_camera glimt_texture LINKS TBB::tbb)
