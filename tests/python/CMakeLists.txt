if(GLIMT_MODULE)
    set(GLIMT_PYTHON ${Python_EXECUTABLE})
    glimt_pytests(python GLIMT=$<TARGET_FILE:glimt> GLIMT_SHARED_DIR=${GLIMT_SHARED_DIR}
        GLIMT_DENOISER=${PROJECT_BINARY_DIR}/denoiser PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1)
else()
    add_test(NAME python COMMAND ${CMAKE_COMMAND} -E echo "skipped: scripts/test builds the Python module too")
    set_tests_properties(python PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endif()
