glimt_layer(render
    SOURCES cameras.cpp renderer.cpp stage.cpp summary.cpp tiles.cpp
    USES glimt::integrator glimt::io TBB::tbb)
