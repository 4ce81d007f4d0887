glimt_layer(inspect USES glimt_io glimt_render nlohmann_json::nlohmann_json)
