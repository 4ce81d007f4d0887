glimt_layer(render USES glimt::integrator glimt::io TBB::tbb)
