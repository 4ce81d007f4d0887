glimt_pytests(install GLIMT=$<TARGET_FILE:glimt> GLIMT_BUILD=${PROJECT_BINARY_DIR} CXX=${CMAKE_CXX_COMPILER})

# The tests build these against the installed tree. Here they are only known to the linter.
file(GLOB examples ${PROJECT_SOURCE_DIR}/examples/*.cpp)
add_library(glimt_examples OBJECT EXCLUDE_FROM_ALL ${examples})
target_link_libraries(glimt_examples PRIVATE glimt::render glimt_options)
