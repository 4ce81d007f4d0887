# OpenVDB's headers take most of a minute to compile when optimised, and its library has the loops that count.
add_executable(glimt-vdb main.cpp nano.cpp open.cpp output.cpp)
target_link_libraries(glimt-vdb PRIVATE blosc glimt_options Boost::headers Imath::Imath openvdb TBB::tbb ZLIB::ZLIB)
target_include_directories(glimt-vdb PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(glimt-vdb SYSTEM PRIVATE ${nanovdb_INCLUDE_DIR})
target_compile_definitions(glimt-vdb PRIVATE NANOVDB_USE_BLOSC NANOVDB_USE_ZIP)
target_compile_options(glimt-vdb PRIVATE $<$<CONFIG:Release>:-O1>)
# The static variables of OpenVDB's templates must be one with its library's.
set_target_properties(glimt-vdb PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    CXX_VISIBILITY_PRESET default VISIBILITY_INLINES_HIDDEN OFF)
add_dependencies(glimt glimt-vdb)
