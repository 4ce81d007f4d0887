glimt_layer(integrator USES glimt_accel glimt_bsdf glimt_camera glimt_film glimt_learn glimt_light glimt_medium
    glimt_photon KERNELS wavefront.cpp)
