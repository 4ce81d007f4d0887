glimt_layer(image USES glimt::base glimt::math)
