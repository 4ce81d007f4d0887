glimt_test(io SOURCES mesh_builder_test.cpp USES glimt::io)

add_subdirectory(pbrt)
add_subdirectory(ply)
