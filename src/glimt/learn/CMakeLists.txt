glimt_layer(learn USES glimt::film glimt::sampling)
