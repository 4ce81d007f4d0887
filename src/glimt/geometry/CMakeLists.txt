glimt_layer(geometry USES glimt_math)
add_library(glimt::geometry ALIAS glimt_geometry)
