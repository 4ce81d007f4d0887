target_sources(glimt_io PRIVATE header.cpp ply.cpp)
