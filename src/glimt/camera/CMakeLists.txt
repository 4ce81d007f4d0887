glimt_layer(camera SOURCES clearance.cpp framing.cpp frustum.cpp view.cpp USES glimt::sampling glimt::scene)
