glimt_layer(bsdf SOURCES albedo.cpp materials.cpp USES glimt::sampling glimt::texture)
