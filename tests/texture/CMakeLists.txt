target_sources(kernel_test PRIVATE texture_test.cpp)
