# The layers are linked in and hidden, so that only what glimt/render.h declares can be called.
add_library(glimt_library SHARED render.cpp)
add_library(glimt::render ALIAS glimt_library)
target_link_libraries(glimt_library PUBLIC glimt_geometry PRIVATE glimt_session glimt_options)
target_include_directories(glimt_library PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_options(glimt_library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
if(NOT CMAKE_CXX_FLAGS_DEBUG MATCHES -fsanitize)  # The sanitizers' runtime belongs to the program.
    target_link_options(glimt_library PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(glimt_library PROPERTIES
    OUTPUT_NAME glimt VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
