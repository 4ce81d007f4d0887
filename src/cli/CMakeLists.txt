file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(glimt ${sources})
target_link_libraries(glimt PRIVATE glimt_options glimt::inspect CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(glimt PRIVATE GLIMT_VERSION="${PROJECT_VERSION}")
set_target_properties(glimt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# CLI11 takes twice as long to compile when optimised, and runs once.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
