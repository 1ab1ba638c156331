# A wheel holds the Python module and the command. Any other install holds the command, the library and its package.
if(SKBUILD)
  install(TARGETS crowdsim_python LIBRARY DESTINATION crowdsim)
  install(TARGETS crowdsim RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
  return()
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
install(TARGETS crowdsim)
install(TARGETS crowdsim_shared EXPORT crowdsim INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY sim/include/crowdsim TYPE INCLUDE)
install(DIRECTORY docs examples TYPE DOC)
install(FILES README.md TYPE DOC)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/crowdsim)
install(EXPORT crowdsim NAMESPACE crowdsim:: FILE crowdsimConfig.cmake DESTINATION ${package})
write_basic_package_version_file(crowdsimConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/crowdsimConfigVersion.cmake DESTINATION ${package})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The crowdsim project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Crowd simulation on the GPU or the CPU: the app, the command and the C++ library")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # and with it, a call of ldconfig
# These are loaded or started only when they are needed.
get_property(gdal GLOBAL PROPERTY CROWDSIM_GDAL_LIBRARY)
string(REPLACE ".so." "" gdal "${gdal}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "${gdal}, libgl1, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, openmpi-bin")
include(CPack)
