// Lets whoever loads a scenario in a thread of its own see how far that has come.
#pragma once
#include <functional>

namespace crowdsim {

/// Of this thread. It may throw, which gives up the load.
inline thread_local std::function<void(const char* stage, float share)> on_progress;

inline void report_progress(const char* stage, float share) {
  if (on_progress) on_progress(stage, share);
}

}  // namespace crowdsim
