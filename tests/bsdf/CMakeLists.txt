# The tests of light/ join this program.
glimt_test(shading SOURCES fresnel_test.cpp laws_test.cpp lobes_test.cpp materials_test.cpp USES glimt::bsdf glimt::light)
