target_sources(io_test PRIVATE camera_test.cpp language_test.cpp lights_test.cpp materials_test.cpp objects_test.cpp)
