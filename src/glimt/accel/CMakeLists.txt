glimt_layer(accel USES glimt_sampling glimt_texture LINKS embree TBB::tbb
    KERNELS bvh/traverse.cpp bvh/traverse_curves.cpp bvh/intersect_flat_list.cpp bvh/find_candidates.cpp
        bvh/find_near.cpp estimate_hits_in_lanes.cpp)
target_compile_definitions(glimt_accel PRIVATE GLIMT_EMBREE_VERSION=${embree_VERSION_MAJOR})
