glimt_layer(math)
