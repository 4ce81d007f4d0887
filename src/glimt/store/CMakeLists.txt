glimt_layer(store USES glimt_render nlohmann_json::nlohmann_json LINKS PkgConfig::xxhash)
target_compile_definitions(glimt_store PRIVATE GLIMT_VERSION="${PROJECT_VERSION}")
