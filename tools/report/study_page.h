#pragma once
#include "tools/report/run_page.h"

#include <functional>

namespace crowdsim::report {

/// A study keeps no maps, so its slowest run is repeated for them. This says on what, and whom to tell.
struct Rerun {
  std::filesystem::path folder;
  Compute compute;
  /// It is told the simulated time, and that of the end.
  std::function<void(double, double)> progress;
};

/// Returns the page for a folder of `sweep` or `optimise`. Throws InputError, and Json::exception if `head` is damaged.
std::string study_page(const Rerun& rerun, const study::Json& head);

}  // namespace crowdsim::report
