glimt_layer(io
    SOURCES mesh_builder.cpp
    USES glimt::scene
    LINKS nlohmann_json::nlohmann_json TBB::tbb tinyobjloader::tinyobjloader_double)

add_subdirectory(pbrt)
add_subdirectory(ply)
