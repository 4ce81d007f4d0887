glimt_layer(base SOURCES error.cpp files.cpp text.cpp USES fmt::fmt)
