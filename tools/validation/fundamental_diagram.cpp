// Steady states in periodic corridors: speed against density, single file, and counterflow.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/core/random.h"
#include "tools/validation/helpers.h"

namespace crowdsim::validation {
namespace {

Scenario ring(double length, double width) {
  Scenario scenario = plan_of(rectangle(0, 0, length, width), {});
  scenario.periodic = true;
  scenario.interval = 1;
  return scenario;
}

/// The mean speed along the corridor between two times. Sidesteps do not count.
double forward_speed(Simulation& simulation, double from, double to) {
  run_until(simulation, from);
  double sum = 0;
  run_until(simulation, to, [&] { sum += simulation.statistics().mean_forward_speed; });
  return sum / (to - from);
}

double weidmann(double density) { return std::max(1.34 * (1 - std::exp(-1.913 * (1 / density - 1 / 5.4))), 0.0); }

Case rimea_4(bool full) {
  static constexpr std::array kDensities{0.5, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0};
  const double length = full ? 1000 : 10;
  Case test{"RiMEA 4", 1, {}, [](const Runs& speeds) {
              Checks checks;
              double rise = -HUGE_VAL;
              for (size_t i = 0; i < speeds.size(); ++i) {
                const double curve = weidmann(kDensities[i]);
                checks.push_back(noted(fmt::format("speed at {} per m2", kDensities[i]), speeds[i][0], "m/s",
                                       curve > 0 ? std::optional(curve) : std::nullopt));
                if (i > 0) rise = std::max(rise, speeds[i][0] - speeds[i - 1][0]);
              }
              checks.push_back(between("largest rise of speed with density", rise, -HUGE_VAL, 0, "m/s"));
              return checks;
            }};
  for (const double density : kDensities) {
    Scenario scenario = ring(length, 10);
    add_crowd(scenario, scenario.walkable.value, std::lround(density * length * 10)).direction = {1, 0};
    test.trials.push_back(
        {scenario, [=](Simulation& simulation) { return Numbers{forward_speed(simulation, 10, full ? 70 : 20)}; }});
  }
  return test;
}

Case rimea_16() {
  struct Band {
    double density;  ///< Per metre.
    double low;      ///< The 10th percentile of measured speeds, as published by RiMEA e.V.
    double high;     ///< The 90th.
  };
  static constexpr std::array<Band, 6> kBands{{{0.5, 0.708, 1.389},
                                               {0.9, 0.448, 1.101},
                                               {1.1, 0.316, 0.840},
                                               {1.5, 0.112, 0.485},
                                               {1.9, 0.048, 0.314},
                                               {2.3, 0.027, 0.239}}};
  Case test{"RiMEA 16", 2, {}, [](const Runs& speeds) {
              Checks checks;
              for (size_t i = 0; i < speeds.size(); ++i) {
                const Band band = kBands[i];
                checks.push_back(
                    between(fmt::format("speed at {} per m", band.density), speeds[i][0], band.low, band.high, "m/s"));
              }
              return checks;
            }};
  constexpr double kLength = 20;
  for (const Band band : kBands) {
    Scenario scenario = ring(kLength, 0.5);
    Crowd& file = scenario.crowds.emplace_back();
    file.direction = {1, 0};
    for (int i = 0; i < std::lround(band.density * kLength); ++i)
      file.people.push_back({{(i + 0.5) / band.density, 0.25}});
    test.trials.push_back(
        {scenario, [](Simulation& simulation) { return Numbers{forward_speed(simulation, 20, 60)}; }});
  }
  return test;
}

/// The share of people whose nearest neighbour ahead, in a strip half a metre wide, goes their way.
double share_in_lanes(const std::vector<Person>& people, double length) {
  double agree = 0;
  for (const Person& self : people) {
    const auto distance_ahead = [&](const Person& other) {
      if (other.id == self.id || std::abs(other.position.y - self.position.y) > 0.25) return HUGE_VAL;
      return std::fmod((other.position.x - self.position.x) * self.heading.x + length, length);
    };
    agree += std::ranges::min_element(people, {}, distance_ahead)->heading.x == self.heading.x ? 1 : 0;
  }
  return agree / static_cast<double>(people.size());
}

/// Both directions start fully mixed, which is harder than any laboratory run.
Case counterflow() {
  constexpr double kLength = 16;
  constexpr double kWidth = 3.6;
  constexpr double kLocked = 0.1;  // m/s
  Scenario scenario = ring(kLength, kWidth);
  scenario.crowds.resize(2);
  scenario.crowds[0].direction = {1, 0};
  scenario.crowds[1].direction = {-1, 0};
  for (int i = 0; i < 110; ++i) {
    const int column = i / 5;
    const Position spot{(column + 0.5) * kLength / 22, (i % 5 + 0.35 + 0.3 * (column % 2)) * kWidth / 5};
    scenario.crowds[scramble32(i) % 2].people.push_back({spot});
  }
  const auto observe = [](Simulation& simulation) {
    const double speed = forward_speed(simulation, 40, 60);
    return Numbers{speed < kLocked ? 100.0 : 0.0, speed, 100 * share_in_lanes(simulation.people(), kLength)};
  };
  const auto judge = [](const Runs& runs) {
    return Checks{between("runs that lock", runs[0][0], 0, 0, "%"), noted("speed", runs[0][1], "m/s"),
                  between("people in lanes (50 if mixed)", runs[0][2], 80, HUGE_VAL, "%")};
  };
  return {"Counterflow at 1.9 per m2", 6, {{scenario, observe}}, judge, 20};
}

}  // namespace

void add_rings(Suite& suite, const Options& options) {
  suite.cases.insert(suite.cases.end(), {rimea_4(options.full), rimea_16(), counterflow()});
}

}  // namespace crowdsim::validation
