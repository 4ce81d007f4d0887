glimt_layer(session USES glimt_displacement glimt_inspect glimt_store glimt_studio LINKS Boost::headers cereal::cereal)
target_compile_definitions(glimt_session PRIVATE GLIMT_VERSION="${PROJECT_VERSION}")
