find_package(fmt REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)

add_library(crowdsim_engine STATIC
  app.cpp input.cpp playback.cpp profiler.cpp timestep.cpp window.cpp
  panels/behaviour_panel.cpp panels/crowd_panel.cpp panels/door_panel.cpp panels/floor_panel.cpp
  panels/frame_panel.cpp panels/model_panel.cpp panels/overlay.cpp)
target_link_libraries(crowdsim_engine PUBLIC crowdsim_render PRIVATE PkgConfig::imgui fmt::fmt glfw ${CMAKE_DL_LIBS})
