glimt_test(io
    SOURCES json_test.cpp load_test.cpp mesh_builder_test.cpp obj_test.cpp public_models_test.cpp
    USES glimt::io)

add_subdirectory(pbrt)
add_subdirectory(ply)
