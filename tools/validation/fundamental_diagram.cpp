// These cases measure steady states in periodic corridors: speed against density, single file and counterflow.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/core/random.h"
#include "tools/validation/helpers.h"

namespace crowdsim::validation {
namespace {

Scenario periodic_corridor(double length, double width) {
  Scenario scenario = plan_of(rectangle(0, 0, length, width), {});
  scenario.periodic = true;
  scenario.interval = 1;
  return scenario;
}

/// Returns the mean speed along the corridor between two times. Sidesteps do not count.
double forward_speed(Simulation& simulation, double from, double to) {
  run_until(simulation, from);
  double sum = 0;
  run_until(simulation, to, [&] { sum += simulation.statistics().mean_forward_speed; });
  return sum / (to - from);
}

double weidmann(double density) { return std::max(1.34 * (1 - std::exp(-1.913 * (1 / density - 1 / 5.4))), 0.0); }

/// The guideline gives no band, so a speed must lie between the lowest and the highest of three sources: Weidmann's
/// curve, the SFPE design curve, and the Jülich runs in a corridor 3 m wide, which end at 4 per m2.
Case rimea_4(bool full) {
  struct Span {
    double density;  ///< It is in people per m2.
    double low;
    double high;
    /// Where the model is known to be faster than `high`, this limit just above its speed keeps the error from growing.
    std::optional<double> known_error{};
  };
  static constexpr std::array<Span, 7> kSpans{{{0.5, 1.19, 1.47},
                                               {1, 1.03, 1.27},
                                               {2, 0.61, 0.83, 1.0},
                                               {3, 0.28, 0.33, 0.77},
                                               {4, 0, 0.16, 0.53},
                                               {5, 0, 0.04, 0.3},
                                               {6, 0, 0, 0.05}}};
  const auto judge = [](const Runs& speeds) {
    Checks checks;
    double rise = -HUGE_VAL;
    for (size_t i = 0; i < speeds.size(); ++i) {
      const Span span = kSpans[i];
      std::string name = fmt::format("speed at {} per m2", span.density);
      if (span.known_error) name += fmt::format(" (known error: too fast, the sources give at most {})", span.high);
      Check& check =
          checks.emplace_back(between(name, speeds[i][0], span.low, span.known_error.value_or(span.high), "m/s"));
      if (const double curve = weidmann(span.density); curve > 0) check.reference = curve;
      if (i > 0) rise = std::max(rise, speeds[i][0] - speeds[i - 1][0]);
    }
    checks.push_back(between("largest rise of speed with density", rise, -HUGE_VAL, 0, "m/s"));
    return checks;
  };
  Case test{"RiMEA 4", 1, {}, judge};
  const double length = full ? 1000 : 10;
  for (const Span span : kSpans) {
    Scenario scenario = periodic_corridor(length, 10);
    add_crowd(scenario, scenario.walkable.value, std::lround(span.density * length * 10)).direction = {1, 0};
    test.trials.push_back(
        {scenario, [=](Simulation& simulation) { return Numbers{forward_speed(simulation, 10, full ? 70 : 20)}; }});
  }
  return test;
}

/// Speeds in single file must lie between the 10th and 90th percentiles of the measurements that RiMEA e.V. publishes.
Case rimea_16() {
  struct Band {
    double density;  ///< It is in people per metre.
    double low;
    double high;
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
    Scenario scenario = periodic_corridor(kLength, 0.5);
    Crowd& file = scenario.crowds.emplace_back();
    file.direction = {1, 0};
    for (int i = 0; i < std::lround(band.density * kLength); ++i)
      file.people.push_back({{(i + 0.5) / band.density, 0.25}});
    test.trials.push_back(
        {scenario, [](Simulation& simulation) { return Numbers{forward_speed(simulation, 20, 60)}; }});
  }
  return test;
}

/// Returns the fraction of people whose nearest neighbour ahead, in a strip half a metre wide, goes their way.
double fraction_in_lanes(const std::vector<Person>& people, double length) {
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
  constexpr double kLocked = 0.1;  // A run that is slower than this, in m/s, has locked.
  Scenario scenario = periodic_corridor(kLength, kWidth);
  scenario.crowds.resize(2);
  scenario.crowds[0].direction = {1, 0};
  scenario.crowds[1].direction = {-1, 0};
  for (int i = 0; i < 110; ++i) {
    const int column = i / 5;
    const Position spot{(column + 0.5) * kLength / 22, (i % 5 + 0.35 + 0.3 * (column % 2)) * kWidth / 5};
    scenario.crowds[scramble32(to_unsigned(i)) % 2].people.push_back({spot});
  }
  const auto observe = [](Simulation& simulation) {
    const double speed = forward_speed(simulation, 40, 60);
    return Numbers{speed < kLocked ? 100.0 : 0.0, speed, 100 * fraction_in_lanes(simulation.people(), kLength)};
  };
  const auto judge = [](const Runs& runs) {
    return Checks{between("runs that lock", runs[0][0], 0, 0, "%"), noted("speed", runs[0][1], "m/s"),
                  between("people in lanes (50 if mixed)", runs[0][2], 80, HUGE_VAL, "%")};
  };
  return {"Counterflow at 1.9 per m2", 6, {{scenario, observe}}, judge, 20};
}

}  // namespace

void add_fundamental_diagram(Suite& suite, const Options& options) {
  suite.cases.insert(suite.cases.end(), {rimea_4(options.full), rimea_16(), counterflow()});
}

}  // namespace crowdsim::validation
