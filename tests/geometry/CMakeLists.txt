find_package(PkgConfig REQUIRED)
pkg_check_modules(gmpxx REQUIRED IMPORTED_TARGET gmpxx)
glimt_test(geometry FOLDERS . USES glimt::geometry glm::glm PkgConfig::gmpxx)
