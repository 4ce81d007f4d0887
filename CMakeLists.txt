cmake_minimum_required(VERSION 3.22)
project(glimt VERSION 0.1.0 DESCRIPTION "A CPU path tracer" LANGUAGES C CXX)

option(GLIMT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GLIMT_MODULE "Build the Python module, for the Python_EXECUTABLE that has nanobind" OFF)
option(GLIMT_WERROR "Treat compiler warnings as errors" OFF)
set(GLIMT_SHARED_DIR "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH "Outside test data; its tests skip where it is absent")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The same objects go into the program, the shared library and the Python module.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

add_subdirectory(src)
include(cmake/install.cmake)
if(PROJECT_IS_TOP_LEVEL)
    include(cmake/debian.cmake)
endif()

if(GLIMT_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(bench)
endif()
