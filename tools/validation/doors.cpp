// These cases measure the flow through an opening against its width, and against the plan's angle to the grid.
#include <fmt/format.h>

#include <array>
#include <numbers>

#include "tools/validation/helpers.h"

namespace crowdsim::validation {
namespace {

struct Door {
  double width;
  double flow;  ///< Laboratories measured it, in people per second; docs/validation.md credits them.
  bool fitted = false;
};
constexpr std::array<Door, 9> kDoors{{{0.5, 1.13, true},
                                      {0.8, 1.36, true},
                                      {1.0, 1.86},
                                      {1.2, 2.28, true},
                                      {1.6, 2.84},
                                      {2.0, 3.55, true},
                                      {2.5, 5.12},
                                      {3.0, 6.93, true},
                                      {5.0, 12.7, true}}};

/// People wait at 3 per m2 in a room 14 m wide, before an opening 1 m long.
Trial door_trial(double width, double degrees) {
  const uint64_t people = width <= 1.2 ? 80 : width <= 2 ? 180 : 350;
  const double depth = static_cast<double>(people) / 3 / 14;
  const double angle = degrees * std::numbers::pi / 180;
  const auto turned = [&](double x, double y) {
    return Position{x * std::cos(angle) - y * std::sin(angle), x * std::sin(angle) + y * std::cos(angle)};
  };
  const auto shape = [&](const std::vector<Position>& corners) {
    std::vector<Position> ring;
    ring.reserve(corners.size());
    for (const Position p : corners) ring.push_back(turned(p.x, p.y));
    return "POLYGON (" + ring_of(ring) + ")";
  };
  const double half = width / 2;
  Scenario scenario = plan_of(shape({{-7, -depth - 2},
                                     {7, -depth - 2},
                                     {7, 0},
                                     {half, 0},
                                     {half, 1},
                                     {7, 1},
                                     {7, 6},
                                     {-7, 6},
                                     {-7, 1},
                                     {-half, 1},
                                     {-half, 0},
                                     {-7, 0}}),
                              {shape({{-7, 5}, {7, 5}, {7, 6}, {-7, 6}})});
  add_crowd(scenario, shape({{-7, -depth}, {7, -depth}, {7, 0}, {-7, 0}}), people);
  add_line(scenario, turned(-half, 0.5), turned(half, 0.5));
  return {scenario, [](Simulation& simulation) {
            run_until(simulation, 300);
            return Numbers{door_flow(simulation)};
          }};
}

Case flow_through(Door door) {
  return {fmt::format("Door flow {:.1f} m", door.width),
          5,
          {door_trial(door.width, 0)},
          [=](const Runs& flows) { return Checks{close_to("", flows[0][0], door.flow, "1/s", "Door flows")}; },
          10,
          door.fitted};
}

/// 100 people or more leave a room by an opening in its east wall. The exit is `depth` metres deep before that wall or,
/// with a depth of 0, lies 4 m beyond a modelled door.
Trial room_trial(double width, double depth) {
  const double half = width / 2;
  const std::string room = rectangle(-12, -6, 0, 6);
  Scenario scenario = depth > 0 ? plan_of(room, {rectangle(-depth, -half, 0, half)})
                                : plan_of(joined({room, rectangle(0, -half, 0.5, half), rectangle(0.5, -6, 6, 6)}),
                                          {rectangle(5, -6, 6, 6)});
  add_crowd(scenario, rectangle(-12, -6, -2, 6), std::lround(70 + 60 * width));
  add_line(scenario, {0, -half}, {0, half});
  return {scenario, [](Simulation& simulation) {
            run_until(simulation, 300);
            return Numbers{door_flow(simulation)};
          }};
}

Case exit_on_a_wall(double width) {
  static constexpr std::array kDepths{0.1, 1.5};
  return {fmt::format("Exit on a wall {:.1f} m", width),
          3,
          {room_trial(width, 0), room_trial(width, kDepths[0]), room_trial(width, kDepths[1])},
          [](const Runs& flows) {
            Checks checks;
            for (size_t i = 0; i < kDepths.size(); ++i)
              checks.push_back(between(fmt::format("{} m deep, against a modelled door", kDepths.at(i)),
                                       100 * (flows[i + 1][0] / flows[0][0] - 1), -12, 12, "%"));
            return checks;
          }};
}

Case turned(double width, const std::vector<double>& angles) {
  Case door{fmt::format("Turned door {:.1f} m", width), 8, {}, [=](const Runs& flows) {
              Checks checks;
              for (size_t i = 1; i < flows.size(); ++i) {
                checks.push_back(between(fmt::format("change at {} degrees", angles[i]),
                                         100 * (flows[i][0] / flows[0][0] - 1), -5, 5, "%"));
              }
              return checks;
            }};
  for (const double degrees : angles) door.trials.push_back(door_trial(width, degrees));
  return door;
}

}  // namespace

void add_doors(Suite& suite, const Options& options) {
  for (const Door door : kDoors) suite.cases.push_back(flow_through(door));
  for (const double width : {0.8, 1.5, 3.0}) suite.cases.push_back(exit_on_a_wall(width));
  if (!options.full) return suite.cases.push_back(turned(1, {0, 17, 45}));
  for (const double width : {0.5, 1.0, 3.0}) suite.cases.push_back(turned(width, {0, 5, 17, 30, 45, 90, 200}));
}

}  // namespace crowdsim::validation
