glimt_layer(image USES glimt_base glimt_math
    LINKS JPEG::JPEG OpenEXR::OpenEXR PNG::PNG PkgConfig::stb PkgConfig::webp TBB::tbb ${CMAKE_DL_LIBS})
