// These cases measure steady states in periodic corridors: speed against density, single file and counterflow.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <span>

#include "sim/core/random.h"
#include "tools/validation/helpers.h"

namespace crowdsim::validation {
namespace {

double weidmann(double density) { return std::max(1.34 * (1 - std::exp(-1.913 * (1 / density - 1 / 5.4))), 0.0); }

/// A span runs from the lowest to the highest speed of three sources: Weidmann's curve, the SFPE design curve, and the
/// Jülich runs in a corridor 3 m wide, which end at 4 per m2.
struct Span {
  double density;  ///< It is in people per m2.
  double low;
  double high;
};
constexpr std::array<Span, 7> kSpans{
    {{0.5, 1.19, 1.47}, {1, 1.03, 1.27}, {2, 0.61, 0.83}, {3, 0.28, 0.33}, {4, 0, 0.16}, {5, 0, 0.04}, {6, 0, 0}}};
/// The sources give speeds in steps of this many m/s.
constexpr double kSpanRounding = 0.01;

/// Measures the speed at the first `spans` densities of kSpans, for `seconds` after the first ten.
Case speed_against_density(std::string name, double length, double width, size_t spans, double seconds) {
  const auto judge = [](const Runs& speeds) {
    Checks checks;
    double rise = -HUGE_VAL;
    for (size_t i = 0; i < speeds.size(); ++i) {
      const Span span = kSpans.at(i);
      Check& check = checks.emplace_back(between(fmt::format("speed at {} per m2", span.density), speeds[i][0],
                                                 span.low - kSpanRounding, span.high + kSpanRounding, "m/s"));
      if (const double curve = weidmann(span.density); curve > 0) check.reference = curve;
      if (i > 0) rise = std::max(rise, speeds[i][0] - speeds[i - 1][0]);
    }
    checks.push_back(between("largest rise of speed with density", rise, -HUGE_VAL, 0, "m/s"));
    return checks;
  };
  Case test{std::move(name), 1, {}, judge};
  for (const Span span : std::span(kSpans).first(spans)) {
    Scenario scenario = periodic_corridor(length, width);
    add_crowd(scenario, scenario.walkable.value, std::lround(span.density * length * width)).direction = {1, 0};
    test.trials.push_back(
        {scenario, [=](Simulation& simulation) { return Numbers{forward_speed(simulation, 10, 10 + seconds)}; }});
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
    test.trials.push_back({single_file(kLength, static_cast<int>(std::lround(band.density * kLength))),
                           [](Simulation& simulation) { return Numbers{forward_speed(simulation, 20, 60)}; }});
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
  return {"Counterflow at 1.9 per m2", 6, {{scenario, observe}}, judge, 20, true};
}

/// Far from walls there is no side to keep to, so two mixed streams must get through without veering.
Case counterflow_in_the_open() {
  constexpr double kWidth = 22;
  Scenario scenario = periodic_corridor(12, kWidth);
  for (const double way : {1.0, -1.0}) add_crowd(scenario, scenario.walkable.value, 250).direction = {way, 0};
  const auto observe = [](Simulation& simulation) {
    run_until(simulation, 5);
    Numbers forward;
    Numbers rightward;
    run_until(simulation, 20, [&] {
      for (const Person& person : simulation.people()) {
        if (std::abs(person.position.y - kWidth / 2) > kWidth / 4) continue;
        forward.push_back(person.velocity.x * person.heading.x);
        rightward.push_back(-person.velocity.y * person.heading.x);
      }
    });
    return Numbers{mean_of(forward), std::atan2(mean_of(rightward), mean_of(forward)) * 180 / std::numbers::pi};
  };
  const auto judge = [](const Runs& runs) {
    return Checks{between("speed", runs[0][0], 0.55, 0.95, "m/s"),
                  between("veer to the right", runs[0][1], -15, 15, "deg")};
  };
  return {"Counterflow in the open", 2, {{scenario, observe}}, judge, 10, true};
}

}  // namespace

void add_fundamental_diagram(Suite& suite, const Options& options) {
  suite.cases.push_back(
      speed_against_density("RiMEA 4", options.full ? 1000 : 10, 10, kSpans.size(), options.full ? 60 : 10));
  suite.cases.back().full_seeds = 1;
  for (const double width : {1.8, 5.0}) {
    suite.cases.push_back(speed_against_density(fmt::format("Corridor {} m wide", width), 80 / width, width, 5, 15));
    suite.cases.back().quick_seeds = 3;
  }
  suite.cases.back().fitted = true;
  suite.cases.insert(suite.cases.end(), {rimea_16(), counterflow(), counterflow_in_the_open()});
}

}  // namespace crowdsim::validation
