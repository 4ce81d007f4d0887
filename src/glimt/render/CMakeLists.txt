glimt_layer(render USES glimt_integrator glimt_io TBB::tbb LINKS nlohmann_json::nlohmann_json)
