glimt_layer(studio USES glimt_render)
