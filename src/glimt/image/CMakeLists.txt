glimt_layer(image USES glimt::base glimt::math
    LINKS OpenEXR::OpenEXR PkgConfig::stb PkgConfig::webp TBB::tbb ${CMAKE_DL_LIBS})
