glimt_test(image SOURCES read_test.cpp srgb_test.cpp write_test.cpp USES glimt::image)
