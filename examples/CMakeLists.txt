# A project of its own, which uses an installed glimt: see docs/cpp.md.
cmake_minimum_required(VERSION 3.22)
project(glimt_examples CXX)

find_package(glimt 0.1 REQUIRED)

foreach(example geometry ray_triangle)
    add_executable(${example} ${example}.cpp)
    target_link_libraries(${example} PRIVATE glimt::geometry)
endforeach()

add_executable(render render.cpp)
target_link_libraries(render PRIVATE glimt::render)
