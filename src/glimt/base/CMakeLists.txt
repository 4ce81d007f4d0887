glimt_layer(base USES fmt::fmt)
