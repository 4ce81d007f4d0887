glimt_layer(camera USES glimt_sampling glimt_scene)
