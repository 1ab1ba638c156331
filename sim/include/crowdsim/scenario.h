// A scenario as plain data, in metres and seconds. docs/scenarios.md and its pages explain the fields.
#pragma once
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "crowdsim/error.h"

namespace crowdsim {

/// A name or a WKT shape, with the place it came from ("file:line:column") for error messages.
struct Text {
  std::string value;
  std::string place{};
};

struct Position {
  double x = 0;
  double y = 0;
};

/// A quantity that varies between people. Draws outside [min, max] are repeated.
struct Distribution {
  enum class Kind { kConstant, kUniform, kNormal, kLogNormal, kExponential };
  Kind kind = Kind::kConstant;
  double mean = 0;
  double sd = 0;
  double min = 0;
  double max = 0;

  static constexpr Distribution constant(double value) { return {Kind::kConstant, value, 0, value, value}; }
  static constexpr Distribution uniform(double low, double high) {
    return {Kind::kUniform, (low + high) / 2, 0, low, high};
  }
  static constexpr Distribution normal(double centre, double deviation, double low, double high) {
    return {Kind::kNormal, centre, deviation, low, high};
  }
};

struct Floor {
  Text name;
  Text walkable;
  std::optional<double> elevation{};  ///< Default: 3 m above the floor before it.
};

/// A straight flight between two floors.
struct Stair {
  enum class Kind { kStair, kRamp, kEscalator };
  Text name;
  std::array<Text, 2> floors;  ///< At `from` and at `to`.
  Position from;               ///< The middle of an end.
  Position to;
  double width = 0;
  Kind kind = Kind::kStair;
  std::optional<double> speed_up{};  ///< Along the slope, for someone who walks 1.34 m/s on the level.
  std::optional<double> speed_down{};
  bool one_way = false;  ///< From `from` to `to`, as every escalator is.
};

// A `floor` below names a floor or a stair. Empty means the first floor.

/// A straight wall, which is cut out of the floor.
struct Wall {
  Position from;
  Position to;
  double thickness = 0.2;
  Text floor{};
  std::string place{};
};

/// A picture under the crowd. Only drawing reads it.
struct GroundImage {
  Text image;                                        ///< A PNG or JPEG file.
  std::optional<std::array<Position, 2>> corners{};  ///< `from` and `to`. Default: those of the plan.
  Text floor{};
  double opacity = 0.8;
};

struct Exit {
  Text name;
  Text area;
  Text floor{};
};

/// One row of a crowd that is given person by person.
struct ListedPerson {
  Position position;
  double enters = 0;              ///< The column `t`.
  std::optional<double> speed{};  ///< Default, also of the next two: as for the rest of the crowd.
  std::optional<double> premovement{};
  std::optional<uint32_t> goal{};         ///< Index into Crowd::listed_goals.
  std::optional<Position> destination{};  ///< Replaces the goal: follows a path there, and leaves.
  uint32_t line = 0;                      ///< In Crowd::people_file, for messages.
};

/// People who enter between two times, which may be the same.
struct Inflow {
  double from = 0;
  double until = 0;
  double count = 0;
};

/// A [[crowd]] or a [[source]].
struct Crowd {
  enum class Choose { kQuickest, kRandom };
  enum class Arrivals { kRandom, kEven };
  Text name;  ///< The value may be empty; the place is that of the crowd.

  Text area;  ///< Empty for a crowd that is listed in `people`.
  uint64_t count = 0;
  std::optional<double> density;  ///< Replaces `count`.

  std::vector<ListedPerson> people;  ///< Also those of `at`.
  std::vector<Text> listed_goals;    ///< Names of exits.
  std::string people_file;           ///< For messages.

  std::vector<Text> goals;            ///< Names of exits; empty means all of them.
  Choose choose = Choose::kQuickest;  ///< How each person picks among `goals`.
  std::optional<Position> direction;  ///< Replaces `goals`: walk this way and never arrive.

  std::map<std::string, double> profiles;  ///< Shares by name; empty means the model's usual person.
  std::optional<Distribution> speed;       ///< Replaces the profiles'.
  std::optional<Distribution> radius;
  std::optional<Distribution> premovement;  ///< How long each stands before setting off.

  Text floor;
  Text state;                          ///< Replaces `goals`: the state or journey in which they start.
  std::optional<Distribution> groups;  ///< The sizes of the groups that keep together.

  std::vector<uint64_t> omit;  ///< Members who are left out, counted from 1.

  /// A source's `rate` or `batches`: its people enter `area` over time. Their sum replaces `count`.
  std::vector<Inflow> inflows;
  std::optional<uint64_t> total;  ///< Scales the inflows to so many people.
  Arrivals arrivals = Arrivals::kRandom;
};

struct FlowLimit {
  double from = 0;  ///< Time.
  double flow = 0;  ///< People a second; infinity lifts the limit.
};

/// Floor that can be blocked. An obstacle that appears is a door that closes.
struct Door {
  Text name;
  Text area;  ///< Empty: a thin leaf between `from` and `to`.
  Position from{};
  Position to{};
  std::optional<bool> open{};  ///< At the start. Default: true, unless its first change is to open.
  std::vector<double> opens{};
  std::vector<double> closes{};
  std::vector<FlowLimit> max_flow{};
  Text floor{};
};

/// Floor that is different to walk on. Where zones overlap, their factors multiply.
struct Zone {
  Text name;  ///< The value may be empty.
  Text area;
  double cost = 1;  ///< How many metres of open floor people would rather walk than one of this.
  double speed_factor = 1;
  std::optional<Position> one_way{};  ///< No route has a step against this direction.
  Text floor{};
};

/// Somewhere to go that is no exit.
struct Place {
  Text name;
  Text area;
  Text floor{};
  std::optional<Position> front{};  ///< People take spots in turn, the nearest to this first. Otherwise any spot.
  double spacing = 0.7;             ///< Between spots.
};

/// One queue, served at one or more points. With `to`, it is a [[gate]] whose `from` is `at`.
struct Counter {
  Text name;
  std::vector<Position> at;
  std::vector<Position> queue;  ///< Its line, from the head on. Empty for a gate: straight back.
  Distribution service;
  std::optional<Position> to{};  ///< The served walk here before they go on.
  double spacing = 0.6;
  Text floor{};
};

/// Something that is on for a while.
struct Event {
  Text name;
  std::vector<double> at{};
  double lasts = HUGE_VAL;
};

struct Option {
  Text name;
  double weight = 1;
};

/// Fires when all the conditions that it has hold.
struct Transition {
  std::vector<Option> to;
  std::string place{};
  bool arrival = false;
  std::optional<Distribution> after{};  ///< Since the state began.
  std::optional<double> chance{};       ///< Within a second.
  Text event{};
  Text in{};    ///< A place.
  Text sees{};  ///< A place, exit, counter or hazard.
  std::optional<double> denser_than{};
  std::optional<double> sparser_than{};
  std::vector<Text> neighbours{};  ///< States, in which `at_least` people in sight must be.
  uint32_t at_least = 1;
  std::optional<double> within{};       ///< The range of `sees`, `neighbours` and the densities.
  std::optional<Distribution> delay{};  ///< From firing to the change of state.
};

/// A [[state]] of the machine that each person runs.
struct Behaviour {
  /// The keys of those names. kCrowdGoal is what a crowd that names no state does.
  enum class Action { kWait, kGo, kQueue, kWander, kFlee, kFollow, kFleeFrom, kFlock, kDirection, kCrowdGoal };
  enum class Choose { kQuickest, kRandom, kLeastBusy };
  Text name;
  Action action = Action::kWait;
  /// Exits, places or counters; states for kFollow and kFleeFrom. None means any exit, or to wander anywhere.
  std::vector<Option> targets{};
  std::optional<Choose> choose{};
  std::vector<Transition> next{};  ///< The first that holds fires.
  bool endless = false;            ///< It may have no way out.
  std::optional<double> speed_factor{};
  Position direction{};           ///< For kDirection.
  std::optional<double> range{};  ///< Within which others are followed, fled from or flocked with.
  double field_of_view = 270;     ///< This and the rest are for kFlock.
  double separation = 1;
  double alignment = 1;
  double cohesion = 1;
};

struct Stop {
  Behaviour way;  ///< Its name only gives the place for messages.
  std::optional<Distribution> wait{};
};

/// A chain of states. Its name stands for the first.
struct Journey {
  Text name;
  std::vector<Stop> stops;
  Text then{};  ///< The state after the last stop. Empty: to the quickest exit.
};

/// Fire or smoke as a scenario device: it spreads at one speed, and walls and shut doors stop it.
struct Hazard {
  Text name;
  Text area;  ///< Where it starts. Empty: `at`.
  Position at{};
  Text floor{};
  double starts = 0;
  double speed = 0.3;
  double reach = HUGE_VAL;  ///< How far it travels.
  double build_up = 5;      ///< Seconds from its coming to its full strength.
  double cost = 20;
  double speed_factor = 0.5;
  double visibility = 3;
};

/// Transitions from every state to one, for those who see a hazard or see others flee.
struct Alarm {
  std::string place{};
  Text state{};  ///< Empty: they flee to the quickest exit.
  Text event{};  ///< Alarms everyone.
  double sight = 30;
  double passes = 5;  ///< The range from person to person; 0 for none.
  Distribution delay = Distribution::constant(1);
};

/// Counts crossings.
struct Line {
  Text name;
  Position from;
  Position to;
  Text floor{};
};

/// Measures density and speed.
struct Area {
  Text name;
  Text area;
  Text floor{};
};

struct DensityMap {
  double cell = 1;       ///< A power of two.
  double threshold = 4;  ///< People per m^2.
};

struct Model {
  Text name;                                 ///< Empty: the default model.
  std::map<std::string, double> parameters;  ///< Those that differ from the model's defaults.
};

struct Scenario {
  std::string name;
  uint64_t seed = 1;
  Model model;
  Text walkable;  ///< Empty if there are `floors`.
  std::vector<Floor> floors;
  std::vector<Stair> stairs;
  std::vector<Wall> walls;
  std::optional<GroundImage> ground;
  std::optional<double> route_cell;  ///< Side of a cell of the travel-time fields.
  bool periodic = false;             ///< In x.
  std::vector<Exit> exits;
  std::vector<Door> doors;
  std::vector<Zone> zones;
  double avoid_jams = 1;  ///< The share of people whose routes answer to the crowd.
  std::vector<Crowd> crowds;
  std::vector<Place> places;
  std::vector<Counter> counters;
  std::vector<Event> events;
  std::vector<Behaviour> states;
  std::vector<Journey> journeys;
  std::vector<Hazard> hazards;
  std::optional<Alarm> alarm;      ///< With hazards and no state that flees, the default one applies.
  std::optional<uint64_t> agents;  ///< Scales the sources and the crowds that fill an area to this total.
  std::vector<Line> lines;
  std::vector<Area> areas;
  std::optional<DensityMap> map;
  double interval = 1;                ///< Over which measurements are averaged.
  std::vector<std::string> warnings;  ///< What was repaired, ignored or guessed in reading it.
};

/// How a drawing or a picture is read. docs/import.md explains each field.
struct PlanOptions {
  std::optional<double> scale{};                             ///< Metres in a unit or a pixel.
  std::map<std::string, std::vector<std::string>> layers{};  ///< Patterns of their names, by role.
  std::optional<double> wall_thickness{};
  std::optional<double> gap{};

  bool operator==(const PlanOptions&) const = default;
};

/// What the command line may change in any scenario.
struct Overrides {
  std::optional<uint64_t> seed;
  std::optional<uint64_t> agents;
  std::optional<std::string> model;
  std::map<std::string, double> settings{};  ///< As --set: parameters, variables, or paths such as crowd.1.count.
  PlanOptions plan{};                        ///< For a plan that is opened by itself.
};

/// Reads a TOML scenario or a plan, or makes the built-in scene of that name. Throws InputError.
Scenario load_scenario(const std::string& file_or_name, const Overrides& overrides = {});
/// The same for the text of a scenario file. Its paths are relative to the working directory.
Scenario scenario_from_text(const std::string& toml, const Overrides& overrides = {});

}  // namespace crowdsim
