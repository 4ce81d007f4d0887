glimt_test(geometry FOLDERS . USES glimt::geometry glm::glm)

# Built as an outside program would be: with nothing but the library's own target.
add_executable(geometry_example ${PROJECT_SOURCE_DIR}/examples/geometry.cpp)
target_link_libraries(geometry_example PRIVATE glimt::geometry)
add_test(NAME GeometryExample COMMAND geometry_example)
set_tests_properties(GeometryExample PROPERTIES PASS_REGULAR_EXPRESSION
    "turret at 8 5 1\nin Unreal at 800 -500 100\npixel 400 300, depth 8\nhit at depth 7.5\n")
