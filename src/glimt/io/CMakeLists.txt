glimt_layer(io USES glimt_light glimt_scene LINKS
    b64 meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PkgConfig::draco PkgConfig::uriparser TBB::tbb
    tinyobjloader::tinyobjloader_double)

# Each format's folder is one translation unit.
set_target_properties(glimt_io PROPERTIES UNITY_BUILD_MODE GROUP)
get_target_property(sources glimt_io SOURCES)
foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH format)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP io_${format})
endforeach()
