find_package(glm REQUIRED)

glimt_test(math
    SOURCES convention_test.cpp elementary_test.cpp frame_test.cpp matrix_test.cpp pcg32_test.cpp projection_test.cpp
            quaternion_test.cpp vector_test.cpp
    USES glimt::math glm::glm)
