# What `cmake --install` puts in place, and the Debian package of the same.

include(CMakePackageConfigHelpers)

set(data "${CMAKE_INSTALL_DATADIR}/scree")
set(package_files "${CMAKE_INSTALL_LIBDIR}/cmake/scree")

install(TARGETS scree)
install(TARGETS scree_shared EXPORT scree-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/scree TYPE INCLUDE)
install(DIRECTORY configs examples cluster DESTINATION "${data}" USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(DIRECTORY bench cluster DESTINATION "${CMAKE_INSTALL_DOCDIR}" FILES_MATCHING PATTERN README.md
        REGEX "/(bench|cluster)/[a-z_]+$" EXCLUDE)
install(FILES README.md CHANGELOG.md CITATION.cff CONTRIBUTING.md LICENSE "${PROJECT_BINARY_DIR}/NOTICES"
        DESTINATION "${CMAKE_INSTALL_DOCDIR}")

set(SCREE_PYTHON_DESTINATION "" CACHE STRING "The site-packages folder to install the Python package in")
if(SCREE_PYTHON AND SCREE_PYTHON_DESTINATION)
  install(TARGETS scree_python DESTINATION "${SCREE_PYTHON_DESTINATION}/scree")
  install(DIRECTORY python/scree DESTINATION "${SCREE_PYTHON_DESTINATION}" PATTERN __pycache__ EXCLUDE)
  install(DIRECTORY configs/ DESTINATION "${SCREE_PYTHON_DESTINATION}/scree/scenes")
endif()

# The library hides all that it depends on, so its targets are the whole of its configuration.
install(EXPORT scree-targets NAMESPACE scree:: FILE scree-config.cmake DESTINATION "${package_files}")
write_basic_package_version_file(scree-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/scree-config-version.cmake" DESTINATION "${package_files}")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Scree authors" CACHE STRING "Who made this package")
set(CPACK_PACKAGE_DESCRIPTION
    "Simulates granular matter and machines on one core, under MPI or on GPUs, with the same bits.
The package has the program, the C++ library and its headers, the examples and the manual.")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS openmpi-bin)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)
include(CPack)
