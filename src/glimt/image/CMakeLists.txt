glimt_layer(image
    SOURCES exr.cpp pfm.cpp read.cpp size.cpp stb.cpp write.cpp
    USES glimt::base glimt::math
    LINKS OpenEXR::OpenEXR PkgConfig::stb)
