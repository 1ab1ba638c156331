#pragma once
#include <string>

#include "sim/core/stopwatch.h"

namespace crowdsim::cli {

/// This is a progress bar on standard error. On a terminal it is redrawn; in a log it is a line every few seconds.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Does nothing if the last update is recent and `fraction` is below 1.
  void update(double fraction, const std::string& text);

 private:
  bool on_terminal_;
  bool drawn_ = false;
  Stopwatch since_drawn_;
};

/// From here on, Ctrl-C and SIGTERM only ask for a stop.
void stop_gently_on_signals();
bool was_interrupted();

}  // namespace crowdsim::cli
