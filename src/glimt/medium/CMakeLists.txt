glimt_layer(medium USES glimt::sampling glimt::scene)
