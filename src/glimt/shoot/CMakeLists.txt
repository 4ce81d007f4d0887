glimt_layer(shoot USES glimt_inspect glimt_job)
target_compile_definitions(glimt_shoot PRIVATE GLIMT_VERSION="${PROJECT_VERSION}")
