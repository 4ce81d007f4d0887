# What `cmake --install` puts in place: the program and its manual, and the two libraries for find_package(glimt).
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(made ${PROJECT_BINARY_DIR}/share)
file(MAKE_DIRECTORY ${made})
add_custom_command(OUTPUT ${made}/glimt.1.gz ${made}/glimt.bash
    COMMAND glimt --manual > ${made}/glimt.1
    COMMAND gzip -9nf ${made}/glimt.1
    COMMAND glimt --completion > ${made}/glimt.bash
    DEPENDS glimt)
add_custom_target(glimt_manual ALL DEPENDS ${made}/glimt.1.gz ${made}/glimt.bash)

install(TARGETS glimt)
if(GLIMT_VDB)
    install(TARGETS glimt-vdb DESTINATION libexec/glimt)
endif()
install(FILES ${made}/glimt.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/glimt.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME glimt)
install(DIRECTORY scenes examples DESTINATION ${CMAKE_INSTALL_DATADIR}/glimt PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/glimt)
install(DIRECTORY src/glimt/math src/glimt/geometry DESTINATION ${headers} FILES_MATCHING PATTERN *.h)
install(FILES src/api/glimt/render.h DESTINATION ${headers})
install(FILES src/glimt/base/error.h DESTINATION ${headers}/base)

set(config ${CMAKE_INSTALL_LIBDIR}/cmake/glimt)
set_target_properties(glimt_math PROPERTIES EXPORT_NAME math)
set_target_properties(glimt_geometry PROPERTIES EXPORT_NAME geometry)
set_target_properties(glimt_library PROPERTIES EXPORT_NAME render)
install(TARGETS glimt_math glimt_geometry glimt_library EXPORT glimt INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT glimt NAMESPACE glimt:: FILE glimtConfig.cmake DESTINATION ${config})
write_basic_package_version_file(glimtConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/glimtConfigVersion.cmake DESTINATION ${config})
