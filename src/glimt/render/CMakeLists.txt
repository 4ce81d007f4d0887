glimt_layer(render
    SOURCES cameras.cpp contact.cpp nearest.cpp overlaps.cpp probe.cpp renderer.cpp stage.cpp summary.cpp tiles.cpp
    USES glimt::integrator glimt::io TBB::tbb)
