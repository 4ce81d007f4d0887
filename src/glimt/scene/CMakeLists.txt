glimt_layer(scene SOURCES distortion.cpp hull.cpp placed.cpp USES glimt::geometry glimt::image)
