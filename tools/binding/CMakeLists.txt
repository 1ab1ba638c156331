find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(crowdsim_python NB_SUPPRESS_WARNINGS core.cpp)
target_link_libraries(crowdsim_python PRIVATE crowdsim_formats)
target_link_options(crowdsim_python PRIVATE LINKER:--exclude-libs,ALL)
# The build folder holds a package that can be imported from there.
set(package ${PROJECT_BINARY_DIR}/python/crowdsim)
set_target_properties(crowdsim_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} UNITY_BUILD OFF)
file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/crowdsim crowdsim/*.py* crowdsim/py.typed)
foreach(file IN LISTS files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/crowdsim/${file} ${package}/${file} SYMBOLIC)
endforeach()
