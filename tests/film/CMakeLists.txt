target_sources(kernel_test PRIVATE film_test.cpp filter_test.cpp)
