find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

find_package(TBB REQUIRED)

add_executable(crowdsim
  cli/arguments.cpp cli/bench.cpp cli/bench_navigation.cpp cli/check.cpp cli/devices.cpp cli/import.cpp cli/main.cpp
  cli/paths.cpp cli/progress.cpp cli/render.cpp cli/report.cpp cli/results_folder.cpp cli/resume.cpp cli/run.cpp
  cli/show.cpp cli/summary.cpp cli/validate.cpp
  validation/doors.cpp validation/experiments.cpp validation/guidelines.cpp validation/kit.cpp validation/manners.cpp
  validation/rings.cpp validation/stairs.cpp validation/suite.cpp)
target_link_libraries(crowdsim PRIVATE crowdsim_engine CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json TBB::tbb)
crowdsim_unite_folders(crowdsim)
