#include "sim/scenes/first_release_scenario.h"

#include "sim/core/first_release.h"
#include "sim/plan/plan.h"

namespace crowdsim {

void restate_as_first_release(Scenario& scenario) {
  if (implied_alarm_in_first_release(scenario)) scenario.alarm.emplace();
  if (scenario.doors.empty()) return;
  const Plan plan(scenario);
  for (Crowd& crowd : scenario.crowds) {
    if (!crowd.density) continue;
    crowd.count =
        static_cast<uint64_t>(std::llround(*crowd.density * plan.clip(crowd.area, crowd.floor, "a crowd").area));
    crowd.density.reset();
  }
}

}  // namespace crowdsim
