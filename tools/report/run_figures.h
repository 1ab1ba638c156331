// These are the numbers that a report shows of one run. They come from what the run stored, so that a report never
// depends on today's law.
#pragma once
#include "crowdsim/simulation.h"
#include "tools/study/manifest.h"

namespace crowdsim::report {

/// These people went through one exit or across one line, in order of time.
struct Stream {
  std::string name;
  std::vector<Crossing> crossings;
};

struct RunFigures {
  Layout layout;
  double end = 0;
  std::vector<CountSample> counts;  ///< Only their times and totals are filled in.
  std::vector<Stream> streams;      ///< The exits come first, then the lines.
  DensityMap map;
  std::vector<DensityCell> cells;  ///< It is empty if the run stored no densities.
  std::string map_note;            ///< It says where the densities come from if not from a map, or why there are none.
  std::vector<Jam> stuck;
  bool exits_are_doors = true;  ///< It is false for a run whose law gave no exit a capacity.
};

/// Loads the scenario of a run or study, from its copy in `folder` unless it is built in.
Scenario stored_scenario(const std::filesystem::path& folder, const study::RunManifest& manifest);

/// Reads the tables of `crowdsim run`, and takes no step. Throws InputError, and Json::exception if `summary` is
/// damaged.
RunFigures stored_figures(const std::filesystem::path& folder, const study::Json& summary,
                          const study::RunManifest& manifest, const Compute& compute);

/// Returns the figures of a simulation that has run with this map.
RunFigures figures_of(Simulation& simulation, const DensityMap& map, bool stalled);

}  // namespace crowdsim::report
