glimt_layer(bsdf USES glimt::sampling glimt::texture)
