# CLI11 takes twice as long to compile when optimised, and runs once.
add_library(glimt_arguments OBJECT arguments.cpp job_options.cpp manual.cpp studio_options.cpp)
target_link_libraries(glimt_arguments PUBLIC glimt_options glimt_shoot PRIVATE CLI11::CLI11)
target_compile_definitions(glimt_arguments PRIVATE GLIMT_VERSION="${PROJECT_VERSION}")
target_compile_options(glimt_arguments PRIVATE -O0)

# The preview's page is built into the program.
foreach(kind html css js)
    file(READ page/page.${kind} page_${kind})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/page.${kind})
endforeach()
configure_file(page/page_files.h.in page_files.h @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(arguments|[a-z]+_options|main|manual)[.]cpp$")
# All but main, since the Python package's command is this too.
add_library(glimt_cli STATIC ${sources})
target_link_libraries(glimt_cli PUBLIC glimt_shoot PRIVATE glimt_arguments glimt_options PkgConfig::httplib)
target_include_directories(glimt_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(glimt_cli glimt_arguments PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_executable(glimt main.cpp)
target_link_libraries(glimt PRIVATE glimt_cli glimt_options)
set_target_properties(glimt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
