glimt_layer(camera USES glimt::sampling glimt::scene)
