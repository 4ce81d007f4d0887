glimt_layer(accel
    SOURCES accelerator.cpp brute.cpp embree.cpp primitives.cpp
            bvh/binary.cpp bvh/bvh.cpp bvh/reference.cpp bvh/split.cpp bvh/tree.cpp
    USES glimt::sampling glimt::texture
    LINKS embree TBB::tbb)
glimt_kernels(accel SOURCES bvh/traverse.cpp)
target_compile_definitions(glimt_accel PRIVATE GLIMT_EMBREE_VERSION=${embree_VERSION_MAJOR})
