find_package(fmt REQUIRED)
find_package(GEOS 3.11 REQUIRED)
find_package(GDAL 3 REQUIRED MODULE)
find_package(hwy REQUIRED)
find_package(JPEG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)

add_library(crowdsim_sim STATIC
  api/inside.cpp api/parts.cpp api/people.cpp api/queries.cpp api/simulation.cpp
  behaviour/script.cpp behaviour/states.cpp behaviour/targets.cpp
  core/memory.cpp core/text.cpp
  cpu/cpu_backend.cpp cpu/cpu_processor.cpp cpu/field_solver.cpp cpu/search.cpp cpu/walk_scalar.cpp
  import/draft.cpp import/drawing.cpp import/dxf.cpp import/dxf_splines.cpp import/dxf_survey.cpp import/floor.cpp
  import/gdal.cpp import/geojson.cpp import/import.cpp import/interpret.cpp import/json.cpp import/loops.cpp
  import/picture.cpp import/projection.cpp import/roles.cpp import/units.cpp import/vadere.cpp
  import/vadere_routes.cpp import/vadere_times.cpp
  io/archive.cpp io/behaviour_file.cpp io/checkpoint.cpp io/csv.cpp io/encoding.cpp io/files.cpp io/formula.cpp
  io/grid_map.cpp io/image_rows.cpp io/people_file.cpp io/scenario_file.cpp io/settings.cpp io/tables.cpp
  io/toml_file.cpp io/toml_table.cpp
  io/trajectory.cpp io/trajectory_hdf5.cpp io/trajectory_reader.cpp io/trajectory_sqlite.cpp io/trajectory_text.cpp
  measure/instruments.cpp measure/results.cpp measure/stall.cpp
  model/models.cpp model/profiles.cpp
  nav/census.cpp nav/front.cpp nav/navigation.cpp nav/pathfinder.cpp nav/probe.cpp nav/raster.cpp nav/terrain.cpp
  scenes/city.cpp scenes/festival.cpp scenes/flock.cpp scenes/plaza.cpp scenes/scenes.cpp scenes/stadium.cpp
  scenes/station.cpp scenes/tower.cpp
  step/director.cpp step/guide.cpp step/hazards.cpp step/router.cpp step/scenery.cpp step/state.cpp
  world/distribution.cpp world/doors.cpp world/geos.cpp world/join_index.cpp world/levels.cpp world/neighbour_grid.cpp
  world/parties.cpp world/placement.cpp world/plan.cpp world/population.cpp world/reach.cpp world/region.cpp
  world/seam.cpp world/shape.cpp world/shape_reader.cpp world/succession.cpp world/traits.cpp world/vetting.cpp
  world/wall_index.cpp world/wkt_text.cpp world/world.cpp)
target_link_libraries(crowdsim_sim
  PUBLIC crowdsim_options
  PRIVATE fmt::fmt GEOS::geos_c hwy::hwy JPEG::JPEG nlohmann_json::nlohmann_json PNG::PNG SQLite::SQLite3 TBB::tbb
          Threads::Threads tomlplusplus::tomlplusplus ZLIB::ZLIB ${CMAKE_DL_LIBS})
crowdsim_unite_folders(crowdsim_sim)
crowdsim_embed(crowdsim_sim embedded_assets ${PROJECT_SOURCE_DIR}/assets/*.toml)
# GDAL is not linked: import/gdal.cpp loads it, by the name that the linker would have recorded.
execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${GDAL_LIBRARY} OUTPUT_VARIABLE gdal_headers)
string(REGEX MATCH "SONAME +([^\n]+)" gdal_headers "${gdal_headers}")
set_property(GLOBAL PROPERTY CROWDSIM_GDAL_LIBRARY ${CMAKE_MATCH_1})
set_source_files_properties(import/gdal.cpp PROPERTIES COMPILE_DEFINITIONS CROWDSIM_GDAL_LIBRARY="${CMAKE_MATCH_1}")
target_include_directories(crowdsim_sim SYSTEM PRIVATE ${GDAL_INCLUDE_DIRS})

# Always optimised, because these objects rely on inlining (see cpu/walk_simd.cpp).
function(crowdsim_simd_path name)
  add_library(crowdsim_${name} OBJECT cpu/sweeps.cpp cpu/think_batch.cpp)
  set_target_properties(crowdsim_${name} PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(crowdsim_${name} PRIVATE crowdsim_options hwy::hwy)
  target_compile_definitions(crowdsim_${name} PRIVATE
    CROWDSIM_WALK=walk_${name} CROWDSIM_THINK=think_${name} CROWDSIM_SWEEPS=sweeps_${name})
  target_compile_options(crowdsim_${name} PRIVATE -O3 -fno-trapping-math)
  if(ARGN)
    # The scalar path runs the same laws under the sanitizers. These would be too slow for the long tests.
    set_target_properties(crowdsim_${name} PROPERTIES CROWDSIM_UNSANITIZED ON)
    target_sources(crowdsim_${name} PRIVATE cpu/walk_simd.cpp)
    target_compile_options(crowdsim_${name} PRIVATE -maes -mpclmul -mtune=generic ${ARGN})
  endif()
  target_sources(crowdsim_sim PRIVATE $<TARGET_OBJECTS:crowdsim_${name}>)
endfunction()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # The laws are long chains of dependent instructions, which GCC interleaves only when asked.
  set_source_files_properties(cpu/walk_simd.cpp PROPERTIES COMPILE_OPTIONS "-fschedule-insns;-fsched-pressure")
endif()
crowdsim_simd_path(scalar)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  crowdsim_simd_path(avx2 -march=x86-64-v3)
  crowdsim_simd_path(avx512 -march=x86-64-v4)
endif()

if(CROWDSIM_HAS_CUDA)
  target_sources(crowdsim_sim PRIVATE
    cuda/cohort.cpp cuda/cohort_step.cu cuda/cuda_backend.cpp cuda/device_backend.cpp cuda/devices.cpp cuda/entry.cu
    cuda/field_solver.cu cuda/measure.cu cuda/readout.cu cuda/scenery.cu cuda/search.cu cuda/sort.cu cuda/think.cu
    cuda/walk.cu)
  # The static runtime looks for the driver only when asked, so the program starts without one.
  target_link_libraries(crowdsim_sim PRIVATE CUDA::cudart_static)
else()
  target_sources(crowdsim_sim PRIVATE cuda/no_cuda.cpp)
endif()

# What others link: the same objects, with only the public calls in sight.
file(CONFIGURE OUTPUT nothing.c CONTENT "")
add_library(crowdsim_shared SHARED ${CMAKE_CURRENT_BINARY_DIR}/nothing.c)
add_library(crowdsim::sim ALIAS crowdsim_shared)
set_target_properties(crowdsim_shared PROPERTIES
  OUTPUT_NAME crowdsim EXPORT_NAME sim VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  UNITY_BUILD OFF LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
target_link_libraries(crowdsim_shared PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,crowdsim_sim>")
target_link_options(crowdsim_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
target_include_directories(crowdsim_shared INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(crowdsim_shared INTERFACE cxx_std_20)
if(CROWDSIM_SANITIZE)
  target_link_options(crowdsim_shared INTERFACE -fsanitize=${CROWDSIM_SANITIZE})
endif()
