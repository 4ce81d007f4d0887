# CLI11 takes twice as long to compile when optimised, and runs once.
add_library(glimt_arguments OBJECT arguments.cpp job_options.cpp studio_options.cpp)
target_link_libraries(glimt_arguments PUBLIC glimt_options glimt::inspect PRIVATE CLI11::CLI11)
target_compile_definitions(glimt_arguments PRIVATE GLIMT_VERSION="${PROJECT_VERSION}")
target_compile_options(glimt_arguments PRIVATE -O0)

# The preview's page is built into the program.
foreach(kind html css js)
    file(READ page/page.${kind} page_${kind})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/page.${kind})
endforeach()
configure_file(page/page_files.h.in page_files.h @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(arguments|[a-z]+_options)[.]cpp$")
add_executable(glimt ${sources})
target_link_libraries(glimt PRIVATE glimt_arguments glimt::inspect glimt::job PkgConfig::httplib)
target_include_directories(glimt PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(glimt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_target_properties(glimt glimt_arguments PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
