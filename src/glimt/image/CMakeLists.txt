glimt_layer(image USES glimt_base glimt_math
    LINKS OpenEXR::OpenEXR PkgConfig::stb PkgConfig::webp TBB::tbb ${CMAKE_DL_LIBS})
