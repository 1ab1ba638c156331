#pragma once
#include "engine/runtime/profiler.h"
#include "engine/runtime/session.h"
#include "engine/runtime/view.h"

namespace crowdsim::engine {

/// Holds what the command line says about the window.
struct AppOptions {
  ViewOptions view;
  /// If it is set, the window draws this many frames and closes. They do not wait for the display, and each stands for
  /// exactly 1/60 s.
  std::optional<int> frames;
  std::string screenshot;  ///< The last of `frames` is saved in this file.
  std::string trace;       ///< A trace of the last frames is saved in this file.
  double start = 0;        ///< This many seconds are simulated before the first frame.
  double speed = 1;
  std::optional<double> scale;  ///< It scales the panels.
  size_t history_mb = 1024;
};

/// Says how long the latest frames took, and what drew them.
struct AppReport {
  TimingSummary frame_ms;  ///< It covers a frame's work, without the swap.
  std::vector<StageTime> stages;
  std::string drawn_by;
};

/// Opens the window, and returns when it closes. Returns nothing if that is before the scenario has loaded.
std::optional<AppReport> run_app(Session& session, const AppOptions& options);

}  // namespace crowdsim::engine
