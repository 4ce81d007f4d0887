find_package(GTest REQUIRED)
include(GoogleTest)

add_library(glimt_test_support INTERFACE)
target_include_directories(glimt_test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(glimt_test_support INTERFACE glimt_options GTest::gmock GTest::gtest_main)
target_compile_definitions(glimt_test_support INTERFACE
    GLIMT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" GLIMT_SHARED_DIR="${GLIMT_SHARED_DIR}")

# glimt_test(NAME SOURCES file... USES target...) builds the program NAME_test.
function(glimt_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;USES")
    add_executable(${name}_test ${test_SOURCES})
    target_link_libraries(${name}_test PRIVATE glimt_test_support ${test_USES})
    # One translation unit reads GoogleTest's headers once, and tests gain nothing from a slow optimiser.
    set_target_properties(${name}_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_compile_options(${name}_test PRIVATE $<$<CONFIG:Release>:-O1>)
    gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST)
endfunction()

foreach(layer base math geometry image simd sampling scene texture accel bsdf light film io)
    add_subdirectory(${layer})
endforeach()

include(pytest.cmake)
add_subdirectory(cli)
add_subdirectory(structure)
