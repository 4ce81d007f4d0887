glimt_layer(camera SOURCES framing.cpp view.cpp USES glimt::sampling glimt::scene)
