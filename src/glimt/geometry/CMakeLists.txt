glimt_layer(geometry USES glimt::math)
