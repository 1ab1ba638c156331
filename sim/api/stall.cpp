#include "sim/api/stall.h"

#include <algorithm>
#include <utility>

#include "sim/api/internal.h"
#include "sim/backend/backend.h"
#include "sim/core/text.h"
#include "sim/world/world.h"

namespace crowdsim {
namespace {

constexpr float kLeastGain = 0.25F;  ///< m
constexpr float kNewPlace = 3;       ///< m
constexpr double kJamSquare = 10;    ///< m
/// Past this, or one for each person, a new place replaces someone's oldest, so that a long run does not grow.
constexpr size_t kPlacesInAll = 1'000'000;

}  // namespace

bool StallWatch::stalled(const Simulation& simulation, const Statistics& now) {
  const World& world = world_of(simulation);
  const uint32_t last_event = world.doors.events.empty() ? 0 : world.doors.events.back().step;
  const bool more_due = std::max(world.last_due, last_event) + kInterval > now.step;
  const uint64_t events = now.spawned + now.arrived;
  const bool eventful = std::exchange(memory_.events, events) != events || more_due;
  if (eventful) memory_.places.clear();
  const bool moving = eventful || anyone_gained(simulation);
  memory_.quiet_intervals = moving ? 0 : memory_.quiet_intervals + 1;
  return memory_.quiet_intervals >= 2;
}

bool StallWatch::anyone_gained(const Simulation& simulation) {
  const SimState state = backend_of(simulation).save();
  memory_.least_way_left.resize(state.arrivals.size(), INFINITY);
  memory_.places.resize(state.arrivals.size());
  size_t remembered = 0;
  for (const std::vector<Point>& places : memory_.places) remembered += places.size();
  const bool forgets = remembered > std::max(kPlacesInAll, state.arrivals.size());
  // Those who wait at a door that limits flow are not stuck while it is saving up for them.
  bool gained = std::ranges::any_of(state.door_states, [](const DoorState& door_state) {
    return door_state.shut == 0 && door_state.credit < DoorState::kPerson;
  });
  for (size_t i = 0; i < state.bodies.size(); ++i) {
    const std::vector<BehaviourRecord>& records = state.behaviour.records;
    gained = gained ||
             (!records.empty() &&
              world_of(simulation).machine.awaits(records[state.minds[i].id], state.counters.step / kStepsPerTick));
    const auto left = world_of(simulation).navigation.way_left(state.minds[i].goal, position_of(state.bodies[i]));
    float& least = memory_.least_way_left[state.minds[i].id];
    if (left && *left < least - kLeastGain) {
      least = static_cast<float>(*left);
      gained = true;
    }
    // A detour or an errand leads away from the goal.
    const Point p = position_of(state.bodies[i]);
    std::vector<Point>& places = memory_.places[state.minds[i].id];
    if (std::ranges::all_of(places, [&](Point place) { return length(place - p) > kNewPlace; })) {
      gained = true;
      if (forgets && !places.empty()) places.erase(places.begin());
      places.push_back(p);
    }
  }
  return gained;
}

void require_an_end(const World& world) {
  if (std::ranges::any_of(world.goals.keys(), [](const GoalKey& key) { return key.direction != GoalKey{}.direction; }))
    throw InputError(world.name, "people who walk in a fixed direction never arrive, so this run needs --until");
  if (const Behaviour* state = world.machine.states().endless())
    throw InputError(state->name.place, "no exit can be reached from state " + in_quotes(state->name.value) +
                                            ", so this run needs --until");
}

std::vector<Jam> find_jams(const Simulation& simulation) {
  std::map<std::tuple<double, double, uint32_t>, Jam> squares;
  for (const Person& person : simulation.people()) {
    const auto [x, y] = person.position;
    Jam& jam = squares[{std::floor(x / kJamSquare), std::floor(y / kJamSquare), person.floor}];
    jam = {{jam.position.x + x, jam.position.y + y}, jam.people + 1};
  }
  std::vector<Jam> jams;
  for (const auto& [square, sum] : squares) {
    const auto people = static_cast<double>(sum.people);
    jams.push_back({{sum.position.x / people, sum.position.y / people}, sum.people, std::get<2>(square)});
  }
  std::ranges::stable_sort(jams, std::greater{}, &Jam::people);
  jams.resize(std::min<size_t>(jams.size(), 5));
  return jams;
}

}  // namespace crowdsim
