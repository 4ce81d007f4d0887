glimt_layer(bsdf USES glimt_sampling glimt_texture)
