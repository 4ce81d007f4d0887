add_executable(library_times library_times.cpp)
target_link_libraries(library_times PRIVATE glimt::render glimt_options)
