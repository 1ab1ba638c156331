find_package(glm REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS EGL)
find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
find_program(CROWDSIM_GLAD glad REQUIRED)

set(glad_dir ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(OUTPUT ${glad_dir}/src/gl.c ${glad_dir}/include/glad/gl.h
  COMMAND ${CROWDSIM_GLAD} --quiet --reproducible --api gl:core=3.3 --extensions= --out-path ${glad_dir} c
  VERBATIM)
add_library(crowdsim_glad STATIC ${glad_dir}/src/gl.c)
target_include_directories(crowdsim_glad SYSTEM PUBLIC ${glad_dir}/include)

add_library(crowdsim_render STATIC
  camera.cpp floor_layout.cpp gl.cpp hazard_pass.cpp offscreen.cpp palette.cpp people_buffer.cpp people_pass.cpp
  plan_pass.cpp renderer.cpp screenshot.cpp)
target_link_libraries(crowdsim_render PUBLIC crowdsim_sim crowdsim_glad glm::glm PRIVATE OpenGL::EGL PkgConfig::stb)
crowdsim_embed(crowdsim_render embedded_shaders ${PROJECT_SOURCE_DIR}/shaders/*)

if(CROWDSIM_HAS_CUDA)
  target_sources(crowdsim_render PRIVATE interop.cpp)
  target_link_libraries(crowdsim_render PRIVATE CUDA::cudart_static)
else()
  target_sources(crowdsim_render PRIVATE no_interop.cpp)
endif()
