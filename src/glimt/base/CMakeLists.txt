glimt_layer(base USES fmt::fmt LINKS unistring ZLIB::ZLIB)
