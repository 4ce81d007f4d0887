glimt_layer(job USES glimt_render nlohmann_json::nlohmann_json)
target_compile_definitions(glimt_job PRIVATE GLIMT_VERSION="${PROJECT_VERSION}")
