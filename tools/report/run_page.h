// These sections report on one run. The run is repeated for them with a density map, so a results folder needs to hold
// no more than its manifest.
#pragma once
#include <functional>

#include "crowdsim/simulation.h"
#include "tools/study/manifest.h"

namespace crowdsim::report {

struct Rerun {
  std::filesystem::path folder;
  Compute compute;
  /// It is told the simulated time, and that of the end.
  std::function<void(double, double)> progress;
  bool stalled = false;  ///< The stored run ended in a stall.
};

struct RunSections {
  std::string clearance;
  std::string details;  ///< These show the plan, densities, jams and flows.
  std::string check;    ///< This says whether the run came out as before.
};

/// Repeats a run that ended at `time` with `hash`, and returns its sections.
RunSections run_sections(const Rerun& rerun, const study::RunManifest& manifest, double time, const std::string& hash);

/// Returns the section with the commands, each after its label, and the files that they need.
std::string repeat_section(const std::filesystem::path& folder, const study::RunManifest& manifest,
                           const std::vector<std::pair<std::string, std::string>>& commands,
                           const std::vector<std::vector<std::string>>& facts);

/// Returns the page for a folder of `crowdsim run`. Throws InputError, and Json::exception if `summary` is damaged.
std::string run_page(Rerun rerun, const study::Json& summary);

}  // namespace crowdsim::report
