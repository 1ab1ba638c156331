#include "sim/io/scenario_file.h"

#include <fmt/format.h>

#include "sim/core/text.h"
#include "sim/io/files.h"
#include "sim/io/grid_map.h"
#include "sim/io/toml_table.h"
#include "sim/model/models.h"

namespace crowdsim {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kLargestCount = 1'000'000'000'000;

constexpr Limits kFlows{0.001, 60};

Position read_direction(const TomlValue& value, const char* key) {
  const Position way = value.position();
  if (way.x == 0 && way.y == 0) value.refuse(fmt::format("'{}' must not be [0, 0]", key));
  return way;
}

/// A number, {min, max}, or {mean, sd} with optional bounds.
Distribution read_distribution(const TomlValue& value, Limits limits) {
  using Kind = Distribution::Kind;
  if (!value.is_table()) return Distribution::constant(value.number(limits));
  value.expect_table({"distribution", "mean", "sd", "min", "max"});
  Distribution d{value.find("mean") || value.find("sd") ? Kind::kNormal : Kind::kUniform};
  if (const auto kind = value.find("distribution")) {
    d.kind = std::array{Kind::kUniform, Kind::kNormal, Kind::kLogNormal}.at(
        kind->choice({"uniform", "normal", "lognormal"}));
  }
  if (d.kind == Kind::kUniform) {
    value.expect_table({"distribution", "min", "max"});
    d.min = value.get("min").number(limits);
    d.max = value.get("max").number({d.min, limits.max});
    d.mean = (d.min + d.max) / 2;
    return d;
  }
  d.mean = value.get("mean").number(limits);
  d.sd = value.get("sd").number({0, limits.max});
  double low = std::max(d.mean - 3 * d.sd, d.mean / 10);
  double high = d.mean + 3 * d.sd;
  if (d.kind == Kind::kLogNormal) {
    if (d.mean <= 0) value.get("mean").refuse("a log-normal 'mean' must be above 0");
    const double sigma = std::sqrt(std::log1p(d.sd * d.sd / (d.mean * d.mean)));
    low = 0;
    high = d.mean * std::exp(4 * sigma);
  }
  const auto min = value.find("min");
  const auto max = value.find("max");
  d.min = min ? min->number({limits.min, d.mean}) : std::max(low, limits.min);
  d.max = max ? max->number({d.mean, limits.max}) : std::min(high, limits.max);
  return d;
}

Model read_model(const TomlValue& table) {
  Model model{{"", table.place()}, {}};
  if (const auto name = table.find("name")) model.name = name->text();
  const ModelInfo& info = find_model(model.name);
  std::vector<std::string> keys{"name"};
  for (const ParameterInfo& parameter : info.parameters) keys.push_back(parameter.name);
  table.expect_table(keys);
  for (const ParameterInfo& parameter : info.parameters) {
    if (const auto value = table.find(parameter.name))
      model.parameters[parameter.name] = value->number({parameter.min, parameter.max});
  }
  return model;
}

/// The content of the file that `value` names, placed at that file.
Text read_beside(const TomlValue& value, const fs::path& folder) {
  const fs::path file = folder / value.text().value;
  return {read_text(file, value.place()), file.string()};
}

void read_world(const TomlValue& table, const fs::path& folder, Scenario& scenario) {
  table.expect_table({"walkable", "file", "route_cell", "periodic"});
  const bool in_file = table.one_of({"walkable", "file"}) == "file";
  scenario.walkable = in_file ? read_beside(table.get("file"), folder) : table.get("walkable").text();
  if (in_file && is_grid_map(scenario.walkable.place)) {
    scenario.walkable.value = GridMap(scenario.walkable.value, scenario.walkable.place).wkt();
    scenario.route_cell = 1;
  }
  if (const auto cell = table.find("route_cell")) scenario.route_cell = cell->power_of_two({0.0625, 4});
  if (const auto periodic = table.find("periodic")) scenario.periodic = periodic->flag();
}

std::vector<double> read_times(const TomlValue& table, const std::string& key) {
  std::vector<double> times;
  if (const auto value = table.find(key)) {
    for (const TomlValue& time : value->items()) times.push_back(time.number({0, kLatestTime}));
  }
  return times;
}

Door read_door(const TomlValue& table) {
  table.expect_table({"name", "area", "from", "to", "open", "opens", "closes", "max_flow"});
  Door door{table.get("name").text(), {}};
  if (table.one_of({"area", "from"}) == "area") {
    static_cast<void>(table.one_of({"area", "to"}));
    door.area = table.get("area").text();
  } else {
    door.from = table.get("from").position();
    door.to = table.get("to").position();
  }
  if (const auto open = table.find("open")) door.open = open->flag();
  door.opens = read_times(table, "opens");
  door.closes = read_times(table, "closes");
  const auto max_flow = table.find("max_flow");
  const std::vector<TomlValue> limits = max_flow ? max_flow->items() : std::vector<TomlValue>{};
  for (const TomlValue& limit : limits) {
    if (limit.is_table()) {
      limit.expect_table({"from", "flow"});
      const auto flow = limit.find("flow");
      door.max_flow.push_back({limit.get("from").number({0, kLatestTime}), flow ? flow->number(kFlows) : HUGE_VAL});
    } else if (limits.size() == 1) {
      door.max_flow.push_back({0, limit.number(kFlows)});
    } else {
      limit.refuse("a list of limits is written as [{ from = 0, flow = 1.5 }, { from = 60, flow = 0.5 }]");
    }
  }
  return door;
}

void read_routing(const TomlValue& root, Scenario& scenario) {
  for (const TomlValue& door : root.tables("door")) scenario.doors.push_back(read_door(door));
  for (const TomlValue& table : root.tables("obstacle")) {
    table.expect_table({"name", "area", "appears", "vanishes"});
    Door& door = scenario.doors.emplace_back(Door{table.get("name").text(), table.get("area").text()});
    door.opens = read_times(table, "vanishes");
    door.closes = read_times(table, "appears");
    if (door.closes.empty()) door.open = false;
  }
  for (const TomlValue& table : root.tables("zone")) {
    table.expect_table({"name", "area", "cost", "speed_factor", "one_way"});
    Zone& zone = scenario.zones.emplace_back(Zone{{}, table.get("area").text()});
    if (const auto name = table.find("name")) zone.name = name->text();
    if (const auto cost = table.find("cost")) zone.cost = cost->number({0.25, 20});
    if (const auto factor = table.find("speed_factor")) zone.speed_factor = factor->number({0.05, 4});
    if (const auto way = table.find("one_way")) zone.one_way = read_direction(*way, "one_way");
  }
  if (const auto table = root.find("routing")) {
    table->expect_table({"avoid_jams"});
    if (const auto share = table->find("avoid_jams")) scenario.avoid_jams = share->number({0, 1});
  }
}

/// A name, or a table of shares.
std::map<std::string, double> read_profiles(const TomlValue& value) {
  const std::vector<std::string> names = names_of(profiles());
  if (!value.is_table()) return {{names[value.choice(names)], 1}};
  value.expect_table(names);
  std::map<std::string, double> shares;
  for (const std::string& name : names) {
    const auto share = value.find(name);
    shares[name] = share ? share->number({0, 1e12}) : 0;
  }
  return shares;
}

void read_instruments(const TomlValue& root, Scenario& scenario) {
  for (const TomlValue& line : root.tables("line")) {
    line.expect_table({"name", "from", "to"});
    scenario.lines.push_back({line.get("name").text(), line.get("from").position(), line.get("to").position()});
  }
  for (const TomlValue& area : root.tables("area")) {
    area.expect_table({"name", "area"});
    scenario.areas.push_back({area.get("name").text(), area.get("area").text()});
  }
  if (const auto table = root.find("map")) {
    table->expect_table({"cell", "threshold"});
    DensityMap& map = scenario.map.emplace();
    if (const auto cell = table->find("cell")) map.cell = cell->power_of_two({0.25, 16});
    if (const auto threshold = table->find("threshold")) map.threshold = threshold->number({0, 20});
  }
  if (const auto table = root.find("measure")) {
    table->expect_table({"interval"});
    if (const auto interval = table->find("interval")) scenario.interval = interval->number({0.01, 3600});
  }
}

void read_members(const TomlValue& table, const fs::path& folder, Crowd& crowd) {
  if (table.one_of({"area", "people"}) == "people") {
    static_cast<void>(table.one_of({"people", "count", "density"}));
    const Text list = read_beside(table.get("people"), folder);
    return parse_people(list.value, list.place, crowd);
  }
  crowd.area = table.get("area").text();
  if (table.one_of({"count", "density"}) == "count") {
    crowd.count = table.get("count").whole_number(kLargestCount);
  } else {
    crowd.density = table.get("density").number({0, 1000});
  }
}

Crowd read_crowd(const TomlValue& table, const fs::path& folder) {
  table.expect_table({"name", "area", "count", "density", "people", "goal", "choose", "direction", "profile", "speed",
                      "radius", "premovement"});
  Crowd crowd;
  const auto name = table.find("name");
  crowd.name = {name ? name->text().value : "", table.place()};
  read_members(table, folder, crowd);
  if (const auto goal = table.find("goal")) crowd.goals = goal->texts();
  if (const auto choose = table.find("choose")) crowd.choose_at_random = choose->choice({"quickest", "random"}) == 1;
  if (const auto direction = table.find("direction")) {
    static_cast<void>(table.one_of({"direction", "goal", "choose"}));
    crowd.direction = read_direction(*direction, "direction");
  }
  if (const auto profile = table.find("profile")) crowd.profiles = read_profiles(*profile);
  if (const auto wait = table.find("premovement")) crowd.premovement = read_distribution(*wait, {0, kLatestTime});
  if (const auto speed = table.find("speed")) crowd.speed = read_distribution(*speed, {0, kHighestSpeed});
  if (const auto radius = table.find("radius"))
    crowd.radius = read_distribution(*radius, {kSmallestRadius, kLargestRadius});
  return crowd;
}

}  // namespace

Scenario parse_scenario(std::string_view text, const fs::path& file, const std::optional<std::string>& model) {
  const toml::table document = parse_toml(text, file.string());
  const TomlValue root(document, "scenario");
  // First, because a newer file's keys are not mistakes.
  if (const auto version = root.find("version"); version && version->whole_number(INT32_MAX) != kScenarioVersion) {
    version->refuse(fmt::format("this crowdsim reads scenarios of version {}, not {}", kScenarioVersion,
                                version->whole_number(INT32_MAX)));
  }
  root.expect_table({"version", "seed", "model", "world", "exit", "door", "obstacle", "zone", "routing", "crowd",
                     "line", "area", "map", "measure"});
  if (!root.find("version")) root.refuse(fmt::format("the scenario needs 'version = {}' at its top", kScenarioVersion));

  Scenario scenario;
  scenario.name = file.string();
  if (const auto seed = root.find("seed")) scenario.seed = seed->whole_number(INT64_MAX);
  if (const auto table = root.find("model")) scenario.model = read_model(*table);
  if (model && find_model({*model}).name != find_model(scenario.model.name).name) scenario.model = {{*model}, {}};
  read_world(root.get("world"), file.parent_path(), scenario);
  for (const TomlValue& exit : root.tables("exit")) {
    exit.expect_table({"name", "area"});
    scenario.exits.push_back({exit.get("name").text(), exit.get("area").text()});
  }
  for (const TomlValue& crowd : root.tables("crowd")) scenario.crowds.push_back(read_crowd(crowd, file.parent_path()));
  read_routing(root, scenario);
  read_instruments(root, scenario);
  return scenario;
}

}  // namespace crowdsim
