glimt_layer(accel SOURCES accelerator.cpp brute.cpp embree.cpp primitives.cpp
    USES glimt::sampling glimt::texture LINKS embree TBB::tbb)
target_compile_definitions(glimt_accel PRIVATE GLIMT_EMBREE_VERSION=${embree_VERSION_MAJOR})
