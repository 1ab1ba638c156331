#include "engine/runtime/timestep.h"

#include <algorithm>
#include <cmath>

#include "crowdsim/simulation.h"

namespace crowdsim::engine {

int Timestep::advance(double real_seconds, double speed, double step_ms) {
  constexpr double kFramesToCatchUp = 4;
  constexpr double kRounding = 1e-9;  // Sixty sixtieths must make sixty steps.
  owed_steps_ += real_seconds * speed * kStepsPerSecond;
  const double due = std::floor(owed_steps_ + kRounding);
  owed_steps_ = std::max(owed_steps_ - due, 0.0);
  const double cap = std::min(std::ceil(kFramesToCatchUp * speed), kFrameBudget / std::max(step_ms, 1e-6));
  return static_cast<int>(std::min(due, std::max(cap, 1.0)));
}

double Timestep::seconds_behind() const { return (1 - owed_steps_) / kStepsPerSecond; }

}  // namespace crowdsim::engine
