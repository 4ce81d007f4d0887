find_package(GTest REQUIRED)
include(GoogleTest)

add_library(glimt_test_support INTERFACE)
target_include_directories(glimt_test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(glimt_test_support INTERFACE glimt_options GTest::gmock GTest::gtest_main)
target_compile_definitions(glimt_test_support INTERFACE
    GLIMT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" GLIMT_SHARED_DIR="${GLIMT_SHARED_DIR}")

# glimt_test(NAME FOLDERS folder... USES target...) builds the program NAME_test from those folders' tests.
function(glimt_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "FOLDERS;USES")
    list(TRANSFORM test_FOLDERS APPEND /*_test.cpp)
    file(GLOB sources CONFIGURE_DEPENDS ${test_FOLDERS})
    add_executable(${name}_test ${sources})
    target_link_libraries(${name}_test PRIVATE glimt_test_support ${test_USES})
    # One translation unit reads GoogleTest's headers once, and tests gain nothing from a slow optimiser.
    set_target_properties(${name}_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_compile_options(${name}_test PRIVATE $<$<CONFIG:Release>:-O1>)
    gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST)
endfunction()

find_package(glm REQUIRED)
glimt_test(base FOLDERS base image USES glimt::image)
glimt_test(math FOLDERS math USES glimt::math glm::glm)
glimt_test(kernel FOLDERS simd sampling film medium scene USES glimt::film glimt::medium)
glimt_test(texture FOLDERS texture USES glimt::texture)
glimt_test(accel FOLDERS accel USES glimt::inspect)
glimt_test(bsdf FOLDERS bsdf USES glimt::bsdf)
glimt_test(light FOLDERS light USES glimt::light)
glimt_test(io FOLDERS io io/ply io/stl USES glimt::io)
glimt_test(pbrt FOLDERS io/pbrt USES glimt::io)
add_subdirectory(geometry)

include(pytest.cmake)
add_subdirectory(cli)
add_subdirectory(structure)
