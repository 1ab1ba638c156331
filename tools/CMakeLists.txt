find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

add_executable(crowdsim
  cli/arguments.cpp cli/bench.cpp cli/bench_navigation.cpp cli/check.cpp cli/devices.cpp cli/import.cpp cli/main.cpp
  cli/optimise.cpp cli/output.cpp cli/paths.cpp cli/progress.cpp cli/render.cpp cli/report.cpp cli/results_folder.cpp
  cli/resume.cpp cli/run.cpp cli/show.cpp cli/study.cpp cli/summary.cpp cli/sweep.cpp cli/validate.cpp
  report/chart.cpp report/html.cpp report/maps.cpp report/run_page.cpp report/study_page.cpp
  study/crew.cpp study/digest.cpp study/estimate.cpp study/journal.cpp study/outcome.cpp study/range.cpp
  study/ranks.cpp study/recipe.cpp study/search.cpp study/workshop.cpp
  validation/doors.cpp validation/experiments.cpp validation/guidelines.cpp validation/kit.cpp validation/manners.cpp
  validation/rings.cpp validation/stairs.cpp validation/suite.cpp)
target_link_libraries(crowdsim PRIVATE crowdsim_engine CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json TBB::tbb)
crowdsim_unite_folders(crowdsim)

if(CROWDSIM_MPI)
  find_package(MPI COMPONENTS C)
endif()
if(CROWDSIM_MPI AND MPI_FOUND)
  target_link_libraries(crowdsim PRIVATE MPI::MPI_C)
  target_compile_definitions(crowdsim PRIVATE CROWDSIM_HAS_MPI=1 OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif()

if(CROWDSIM_PYTHON)
  add_subdirectory(binding)
endif()
