glimt_test(accel SOURCES bvh_test.cpp leaks_test.cpp USES glimt::inspect)
