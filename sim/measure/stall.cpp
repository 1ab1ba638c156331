#include "sim/measure/stall.h"

#include <algorithm>
#include <utility>

#include "sim/step/backend.h"
#include "sim/world/world.h"

namespace crowdsim {
namespace {

constexpr float kLeastGain = 0.25F;  ///< m
constexpr double kJamSquare = 10;    ///< m

}  // namespace

bool StallWatch::stalled(const Simulation& simulation, const Statistics& now) {
  const bool more_due = simulation.world().last_start + kInterval > now.step;
  const uint64_t events = now.spawned + now.arrived;
  const bool moving = std::exchange(events_, events) != events || more_due || anyone_gained(simulation);
  quiet_intervals_ = moving ? 0 : quiet_intervals_ + 1;
  return quiet_intervals_ >= 2;
}

bool StallWatch::anyone_gained(const Simulation& simulation) {
  const State state = simulation.backend().save();
  least_way_left_.resize(state.arrivals.size(), INFINITY);
  bool gained = false;
  for (size_t i = 0; i < state.bodies.size(); ++i) {
    const auto left = simulation.world().navigation.way_left(state.minds[i].goal, position_of(state.bodies[i]));
    float& least = least_way_left_[state.minds[i].id];
    if (left && *left < least - kLeastGain) {
      least = static_cast<float>(*left);
      gained = true;
    }
  }
  return gained;
}

std::vector<Jam> find_jams(const Simulation& simulation) {
  std::map<std::pair<double, double>, Jam> squares;
  for (const Person& person : simulation.people()) {
    const auto [x, y] = person.position;
    Jam& jam = squares[{std::floor(x / kJamSquare), std::floor(y / kJamSquare)}];
    jam = {{jam.position.x + x, jam.position.y + y}, jam.people + 1};
  }
  std::vector<Jam> jams;
  for (const auto& [square, sum] : squares) {
    const auto people = static_cast<double>(sum.people);
    jams.push_back({{sum.position.x / people, sum.position.y / people}, sum.people});
  }
  std::ranges::stable_sort(jams, std::greater{}, &Jam::people);
  jams.resize(std::min<size_t>(jams.size(), 5));
  return jams;
}

}  // namespace crowdsim
