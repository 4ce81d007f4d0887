glimt_layer(film SOURCES film.cpp filter.cpp USES glimt::scene glimt::simd)
