glimt_layer(image USES glimt_base glimt_math
    LINKS JPEG::JPEG OpenEXR::OpenEXR PNG::PNG PkgConfig::lcms PkgConfig::stb PkgConfig::tiff PkgConfig::webp TBB::tbb
    ${CMAKE_DL_LIBS})
