add_library(glimt_fuzz_targets STATIC targets.cpp)
target_link_libraries(glimt_fuzz_targets PRIVATE glimt_cli glimt_options)
target_compile_options(glimt_fuzz_targets PRIVATE ${GLIMT_COLD_LEVEL})
target_include_directories(glimt_fuzz_targets INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(glimt_fuzz_targets PRIVATE GLIMT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Without libFuzzer it cannot be linked, and is only known to the linter.
add_executable(glimt_fuzz EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(glimt_fuzz PRIVATE glimt_fuzz_targets glimt_base glimt_options TBB::tbb -fsanitize=fuzzer)
