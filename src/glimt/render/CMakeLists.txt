glimt_layer(render USES glimt_integrator TBB::tbb LINKS nlohmann_json::nlohmann_json PkgConfig::murmurhash)
