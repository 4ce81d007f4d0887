# CLI11 takes twice as long to compile when optimised, and runs once.
file(GLOB sources CONFIGURE_DEPENDS flags/*.cpp)
add_library(glimt_flags OBJECT ${sources})
target_link_libraries(glimt_flags PUBLIC glimt_options glimt_session PRIVATE CLI11::CLI11)
target_compile_definitions(glimt_flags PRIVATE GLIMT_VERSION="${PROJECT_VERSION}")
target_compile_options(glimt_flags PRIVATE -O0)

# The preview's page is built into the program.
foreach(kind html css js)
    file(READ preview/page/page.${kind} page_${kind})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS preview/page/page.${kind})
endforeach()
configure_file(preview/page/page_files.h.in page_files.h @ONLY)

# All but main, since the Python package's command is this too.
file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp files/*.cpp preview/*.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(glimt_cli STATIC ${sources})
target_link_libraries(glimt_cli PUBLIC glimt_session PRIVATE glimt_flags glimt_options PkgConfig::httplib)
target_include_directories(glimt_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(glimt_cli glimt_flags PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_executable(glimt main.cpp)
target_link_libraries(glimt PRIVATE glimt_cli glimt_options)
set_target_properties(glimt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
