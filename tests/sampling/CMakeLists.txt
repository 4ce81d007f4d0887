target_sources(kernel_test PRIVATE choices_test.cpp sobol_test.cpp warp_test.cpp)
