target_sources(kernel_test PRIVATE placed_test.cpp)
