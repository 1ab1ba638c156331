// A scenario as plain data, in metres and seconds. docs/scenarios.md explains each field.
#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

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
  enum class Kind { kConstant, kUniform, kNormal, kLogNormal };
  Kind kind = Kind::kConstant;
  double mean = 0;
  double sd = 0;
  double min = 0;
  double max = 0;

  static constexpr Distribution constant(double value) { return {Kind::kConstant, value, 0, value, value}; }
};

struct Exit {
  Text name;
  Text area;
};

/// One row of a crowd that is given person by person.
struct ListedPerson {
  Position position;
  double enters = 0;
  float speed = -1;                       ///< Negative: drawn as for the rest of the crowd.
  float premovement = -1;                 ///< The same.
  int32_t goal = -1;                      ///< Index into Crowd::listed_goals; negative: the crowd's goal.
  uint32_t line = 0;                      ///< In Crowd::people_file.
  std::optional<Position> destination{};  ///< Replaces the goal: follows a path there, and leaves.
};

struct Crowd {
  Text name;  ///< The value may be empty; the place is that of the crowd.

  Text area;  ///< Empty for a crowd that is listed in `people`.
  uint64_t count = 0;
  std::optional<double> density;  ///< Replaces `count`.

  std::vector<ListedPerson> people;
  std::vector<Text> listed_goals;
  std::string people_file;

  std::vector<Text> goals;            ///< Names of exits; empty means all of them.
  bool choose_at_random = false;      ///< Each person draws one of `goals`, instead of taking the quickest.
  std::optional<Position> direction;  ///< Replaces `goals`: walk this way and never arrive.

  std::map<std::string, double> profiles;  ///< Shares by name; empty means the model's usual person.
  std::optional<Distribution> speed;       ///< Replaces the profiles'.
  std::optional<Distribution> radius;
  std::optional<Distribution> premovement;  ///< How long each stands before setting off.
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
};

/// Floor that is different to walk on. Where zones overlap, their factors multiply.
struct Zone {
  Text name;  ///< The value may be empty.
  Text area;
  double cost = 1;  ///< How many metres of open floor people would rather walk than one of this.
  double speed_factor = 1;
  std::optional<Position> one_way{};  ///< No route has a step against this direction.
};

/// Counts crossings.
struct Line {
  Text name;
  Position from;
  Position to;
};

/// Measures density and speed.
struct Area {
  Text name;
  Text area;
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
  Text walkable;
  std::optional<double> route_cell;  ///< Side of a cell of the travel-time fields.
  bool periodic = false;             ///< In x.
  std::vector<Exit> exits;
  std::vector<Door> doors;
  std::vector<Zone> zones;
  double avoid_jams = 1;  ///< The share of people whose routes answer to the crowd.
  std::vector<Crowd> crowds;
  std::optional<uint64_t> agents;  ///< Scales the crowds that fill an area so that the total is this.
  std::vector<Line> lines;
  std::vector<Area> areas;
  std::optional<DensityMap> map;
  double interval = 1;  ///< Over which measurements are averaged.
};

/// What the command line may change in any scenario.
struct Overrides {
  std::optional<uint64_t> seed;
  std::optional<uint64_t> agents;
  std::optional<std::string> model;
  std::map<std::string, double> parameters{};  ///< Of the model.
};

/// Reads a TOML scenario, or makes the built-in scene of that name. Throws InputError.
Scenario load_scenario(const std::string& file_or_name, const Overrides& overrides = {});

}  // namespace crowdsim
