glimt_layer(light SOURCES emitters.cpp environment.cpp lights.cpp
    USES glimt::sampling glimt::texture LINKS TBB::tbb)
