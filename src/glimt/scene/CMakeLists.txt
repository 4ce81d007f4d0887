glimt_layer(scene SOURCES placed.cpp USES glimt::geometry glimt::image)
