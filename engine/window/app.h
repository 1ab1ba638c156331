#pragma once
#include "engine/runtime/profiler.h"
#include "engine/runtime/session.h"
#include "engine/runtime/view.h"

namespace crowdsim::engine {

struct AppOptions {
  ViewOptions view;
  /// Draw this many frames and return. They are not held to the display's pace, and each is worth exactly 1/60 s.
  std::optional<int> frames;
  std::string screenshot;  ///< Of the last of `frames`.
  std::string trace;       ///< Of the last frames.
  double start = 0;        ///< Seconds that are simulated before the first frame.
  double speed = 1;
  std::optional<double> scale;  ///< Of the panels.
  size_t history_mb = 1024;
};

/// How the latest frames went.
struct AppReport {
  Spread frame_ms;  ///< The work, without the swap.
  std::vector<StageTime> stages;
  std::string drawn_by;
};

/// Opens the window, and returns when it closes: nothing if that is before the scenario has loaded.
std::optional<AppReport> run_app(Session& session, const AppOptions& options);

}  // namespace crowdsim::engine
