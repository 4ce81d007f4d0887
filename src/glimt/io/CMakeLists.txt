set(common_sources load.cpp mesh_builder.cpp model.cpp scene_builder.cpp unit_meshes.cpp)
set(json_sources
    json/calibration.cpp json/camera.cpp json/json.cpp json/lights.cpp json/materials.cpp json/mesh.cpp
    json/objects.cpp json/placement.cpp json/tree.cpp json/value.cpp)
set(obj_sources obj/contents.cpp obj/find_file.cpp obj/materials.cpp obj/mtl.cpp obj/obj.cpp obj/statements.cpp)

glimt_layer(io
    SOURCES ${common_sources} ${json_sources} ${obj_sources}
    USES glimt::scene
    LINKS nlohmann_json::nlohmann_json TBB::tbb tinyobjloader::tinyobjloader_double)

# Small files spend their compile time on the same headers, so each reader is one translation unit.
set_target_properties(glimt_io PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(group common json obj)
    set_source_files_properties(${${group}_sources} PROPERTIES UNITY_GROUP ${group})
endforeach()

add_subdirectory(pbrt)
add_subdirectory(ply)
