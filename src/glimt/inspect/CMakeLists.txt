glimt_layer(inspect SOURCES bench_scene.cpp benchmark.cpp check.cpp hard_rays.cpp USES glimt::render)
