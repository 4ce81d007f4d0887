target_sources(shading_test PRIVATE emitters_test.cpp far_lights_test.cpp groups_test.cpp)
