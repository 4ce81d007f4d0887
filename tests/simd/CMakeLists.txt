# The tests of sampling/, texture/, film/ and scene/ join this program.
glimt_test(kernel SOURCES isa_test.cpp lanes_test.cpp records_test.cpp USES glimt::film glimt::sampling glimt::texture)
