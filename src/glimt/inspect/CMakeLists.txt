glimt_layer(inspect USES glimt_render nlohmann_json::nlohmann_json)
