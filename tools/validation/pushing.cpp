// This case compares an orderly crowd before a narrow door with one that pushes.
#include <algorithm>

#include "tools/validation/helpers.h"

namespace crowdsim::validation {
namespace {

/// Returns the peak density and pressure in any cell of the map, and the flow through the door.
Numbers peaks_and_flow(Simulation& simulation) {
  run_until(simulation, 60);
  double density = 0;
  double pressure = 0;
  for (const DensityCell& cell : simulation.density_map()) {
    density = std::max(density, cell.peak_density);
    pressure = std::max(pressure, cell.peak_pressure);
  }
  return {density, pressure, steady_flow(simulation.crossings()[0]).value_or(Flow{NAN}).per_second};
}

/// 400 people stand before a door of 0.9 m. Crush densities begin at about 7 per m2, and faster is then slower.
Case rush() {
  Case test{"Pushing",
            2,
            {},
            [](const Runs& runs) {
              return Checks{between("peak density, orderly", runs[0][0], -HUGE_VAL, 7, "1/m2"),
                            between("peak density, urgency 1", runs[2][0], 7.5, 12, "1/m2"),
                            between("peak pressure, orderly", runs[0][1], -HUGE_VAL, runs[2][1] / 5, "N/m"),
                            between("peak pressure, urgency 1", runs[2][1], kDangerousPressure, 10'000, "N/m"),
                            noted("flow, orderly", runs[0][2], "1/s"),
                            noted("flow, a little urgency", runs[1][2], "1/s"),
                            between("flow, urgency 1", runs[2][2], runs[0][2] / 2, runs[0][2], "1/s")};
            },
            10,
            true};
  for (const double urgency : {0.0, kKeen, 1.0}) {
    Scenario scenario =
        plan_of(joined({rectangle(0, 0, 16, 16), rectangle(16, 7.55, 16.5, 8.45), rectangle(16.5, 4, 21, 12)}),
                {rectangle(20, 4, 21, 12)});
    add_crowd(scenario, rectangle(4, 0, 16, 16), 400).urgency = urgency;
    add_line(scenario, {16.25, 7.55}, {16.25, 8.45});
    scenario.map = {.cell = 2};
    scenario.interval = 1;
    test.trials.push_back({scenario, peaks_and_flow});
  }
  return test;
}

}  // namespace

void add_pushing(Suite& suite, const Options& /*options*/) { suite.cases.push_back(rush()); }

}  // namespace crowdsim::validation
