glimt_layer(io USES glimt::scene)
