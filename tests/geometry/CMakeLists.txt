glimt_test(geometry FOLDERS . USES glimt::geometry glm::glm)
