glimt_layer(inspect USES glimt::render)
