glimt_layer(scene USES glimt::geometry glimt::image)
