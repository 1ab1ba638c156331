find_package(fmt REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

add_library(crowdsim_engine STATIC
  actions.cpp app.cpp capacity.cpp history.cpp input.cpp insight.cpp jams.cpp loading.cpp playback.cpp profiler.cpp
  replay.cpp session.cpp sharing.cpp studio.cpp style.cpp timestep.cpp view.cpp window.cpp
  edit/brush.cpp edit/document.cpp edit/editor.cpp edit/toml_text.cpp
  panels/bars.cpp panels/behaviour_panel.cpp panels/crowd_panel.cpp panels/dialogs.cpp panels/door_panel.cpp
  panels/edit_marks.cpp panels/file_dialog.cpp panels/frame_panel.cpp panels/gallery.cpp panels/item_panel.cpp
  panels/marks.cpp panels/model_panel.cpp panels/overlay.cpp panels/person_panel.cpp panels/plot_panel.cpp
  panels/view_panel.cpp panels/widgets.cpp)
target_link_libraries(crowdsim_engine
  PUBLIC crowdsim_render tomlplusplus::tomlplusplus
  PRIVATE PkgConfig::imgui PkgConfig::stb fmt::fmt glfw nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
crowdsim_unite_folders(crowdsim_engine)

# Without Open Sans, the panels have Dear ImGui's pixel font.
find_file(CROWDSIM_FONT OpenSans-Regular.ttf
  PATHS /usr/share/fonts PATH_SUFFIXES truetype/open-sans open-sans TTF)
set(font /dev/null)
if(CROWDSIM_FONT)
  set(font ${CROWDSIM_FONT})
endif()
set(gallery ${PROJECT_SOURCE_DIR}/assets/gallery.jpg)
set_source_files_properties(style.cpp PROPERTIES
  COMPILE_DEFINITIONS "CROWDSIM_FONT=\"${font}\";CROWDSIM_GALLERY=\"${gallery}\"" OBJECT_DEPENDS ${gallery})
