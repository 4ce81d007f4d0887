glimt_layer(render USES glimt::integrator glimt::io TBB::tbb LINKS nlohmann_json::nlohmann_json)
