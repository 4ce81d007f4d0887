glimt_layer(base USES fmt::fmt LINKS ZLIB::ZLIB)
