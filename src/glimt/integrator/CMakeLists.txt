glimt_layer(integrator SOURCES kernel.cpp USES glimt::accel glimt::bsdf glimt::camera glimt::film glimt::light)
glimt_kernels(integrator SOURCES wavefront.cpp)
