// This callback lets a thread that loads a scenario report how far it has come.
#pragma once
#include <functional>

namespace crowdsim {

/// Each thread has its own callback. The callback may throw, which cancels the load.
inline thread_local std::function<void(const char* stage, float fraction)> on_progress;

inline void report_progress(const char* stage, float fraction) {
  if (on_progress) on_progress(stage, fraction);
}

}  // namespace crowdsim
