target_sources(io_test PRIVATE ply_test.cpp)
