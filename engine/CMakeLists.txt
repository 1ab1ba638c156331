find_package(fmt REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

# The runtime loads, edits, steps, replays and draws a scenario. It needs no window.
add_library(crowdsim_runtime STATIC)
crowdsim_add_folders(crowdsim_runtime edit runtime)
target_link_libraries(crowdsim_runtime
  PUBLIC crowdsim_render tomlplusplus::tomlplusplus
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

add_library(crowdsim_window STATIC)
crowdsim_add_folders(crowdsim_window window window/panels)
target_link_libraries(crowdsim_window
  PUBLIC crowdsim_runtime
  PRIVATE PkgConfig::imgui PkgConfig::stb fmt::fmt glfw ${CMAKE_DL_LIBS})

# Without Open Sans, the panels have Dear ImGui's pixel font.
find_file(CROWDSIM_FONT OpenSans-Regular.ttf
  PATHS /usr/share/fonts PATH_SUFFIXES truetype/open-sans open-sans TTF)
set(font /dev/null)
if(CROWDSIM_FONT)
  set(font ${CROWDSIM_FONT})
endif()
set(gallery ${PROJECT_SOURCE_DIR}/assets/gallery.jpg)
set_source_files_properties(window/style.cpp PROPERTIES
  COMPILE_DEFINITIONS "CROWDSIM_FONT=\"${font}\";CROWDSIM_GALLERY=\"${gallery}\"" OBJECT_DEPENDS ${gallery})
