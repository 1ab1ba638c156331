find_package(doctest REQUIRED)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

add_executable(crowdsim_tests ../tools/study/range.cpp)
crowdsim_add_folders(crowdsim_tests . engine fuzz parity render sim)
target_link_libraries(crowdsim_tests PRIVATE crowdsim_runtime doctest::doctest fmt::fmt PkgConfig::stb TBB::tbb)

add_executable(crowdsim_example ../examples/game/game.cpp)
target_link_libraries(crowdsim_example PRIVATE crowdsim::sim crowdsim_options)
# This links every object of the core and no format, so the build fails if the core comes to need one.
add_executable(crowdsim_core_example $<TARGET_OBJECTS:crowdsim_example> $<TARGET_OBJECTS:crowdsim_core>)
target_link_libraries(crowdsim_core_example PRIVATE crowdsim_core)
add_executable(crowdsim_study_example ../examples/study/study.cpp)
target_link_libraries(crowdsim_study_example PRIVATE crowdsim::sim crowdsim_options)

# The suites "gpu", "data" and "gpu-data" need what a machine may lack. They exit with 77 then.
foreach(suite sim engine render parity data gpu gpu-data)
  add_test(NAME ${suite} COMMAND crowdsim_tests --test-suite=${suite} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${suite} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1800)
endforeach()
# Mesa keeps some memory when it is unloaded.
set_tests_properties(render PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)

if(CROWDSIM_SANITIZE MATCHES fuzzer)
  add_executable(crowdsim_fuzz fuzz/targets.cpp ../tools/study/range.cpp)
  target_link_libraries(crowdsim_fuzz PRIVATE crowdsim_formats fmt::fmt tomlplusplus::tomlplusplus -fsanitize=fuzzer)
endif()
