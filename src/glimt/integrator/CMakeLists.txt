glimt_layer(integrator USES glimt::accel glimt::bsdf glimt::camera glimt::film glimt::learn glimt::light glimt::medium
    KERNELS wavefront.cpp)
