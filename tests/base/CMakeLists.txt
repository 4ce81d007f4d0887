glimt_test(base SOURCES error_test.cpp files_test.cpp text_test.cpp USES glimt::base)
