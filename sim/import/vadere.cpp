#include "sim/import/vadere.h"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "sim/core/limits.h"
#include "sim/core/text.h"
#include "sim/import/vadere_routes.h"
#include "sim/model/person.h"

namespace crowdsim {
namespace {

/// People who all come at time 0 start as a crowd if they are no denser than this. Otherwise they enter as there is
/// room.
constexpr double kDensestCrowd = 2.8;

Position position_of(const JsonValue& point) { return {point["x"].number(), point["y"].number()}; }

Path rectangle_of(const JsonValue& box, double inset = 0) {
  const auto [x, y] = position_of(box);
  const double right = x + box["width"].number(2 * inset, 1e9) - inset;
  const double top = y + box["height"].number(2 * inset, 1e9) - inset;
  return {{x + inset, y + inset}, {right, y + inset}, {right, top}, {x + inset, top}};
}

Path outline_of(const JsonValue& shape) {
  const std::string type = shape["type"].text();
  if (type == "RECTANGLE") return rectangle_of(shape);
  Path path;
  if (type == "POLYGON") {
    for (const JsonValue& point : shape["points"].items()) path.push_back(position_of(point));
  } else if (type == "CIRCLE") {
    const Position centre = position_of(shape["center"]);
    const double radius = shape["radius"].number(0, 1e9);
    path.resize(32);
    for (size_t i = 0; i < path.size(); ++i) {
      const double angle = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(path.size());
      path[i] = {centre.x + radius * std::cos(angle), centre.y + radius * std::sin(angle)};
    }
  } else {
    shape["type"].refuse("expected RECTANGLE, POLYGON or CIRCLE, not " + in_quotes(type));
  }
  return path;
}

/// Adds to `limited` if a value is beyond what crowdsim takes.
std::string person_keys(const JsonValue& person, std::optional<double> own_speed, size_t& limited) {
  bool changed = false;
  const auto within = [&](double value, double least, double most) {
    changed = changed || value < least || value > most;
    return std::clamp(value, least, most);
  };
  const double sd =
      own_speed ? 0 : std::clamp(person["speedDistributionStandardDeviation"].number_or(0.26), 0.0, kHighestSpeed);
  // Vadere applies the bounds only to a speed that it draws.
  const double min = sd > 0 ? within(person["minimumSpeed"].number_or(0.5), 0, kHighestSpeed) : 0;
  const double max = sd > 0 ? within(person["maximumSpeed"].number_or(2.2), min, kHighestSpeed) : kHighestSpeed;
  const double mean = within(own_speed.value_or(person["speedDistributionMean"].number_or(1.34)), min, max);
  const double radius = within(person["radius"].number_or(0.2), kSmallestRadius, kLargestRadius);
  limited += changed ? 1 : 0;
  return fmt::format("speed = {}\nradius = {}\n",
                     sd > 0 && max - min > 0.1 * sd
                         ? fmt::format("{{ mean = {}, sd = {}, min = {}, max = {} }}", mean, sd, min, max)
                         : fmt::format("{:.4g}", mean),
                     radius);
}

struct GroupSizes {
  double mean = 1;
  bool vary = false;
  std::string keys{};
};

/// `fractions` are those of groups of 1, 2, and so on.
GroupSizes group_sizes(const JsonValue& fractions) {
  constexpr double kLargestGroup = 30;
  double sum = 0;
  double sizes = 0;
  double squares = 0;
  double size = 0;
  Box range;
  for (const JsonValue& fraction : fractions.items()) {
    const double weight = fraction.number(0, 1e9);
    if (++size > kLargestGroup && weight > 0)
      fraction.refuse(fmt::format("a group may have up to {} people", kLargestGroup));
    if (weight > 0) range.add(Position{size, 0});
    sum += weight;
    sizes += weight * size;
    squares += weight * size * size;
  }
  if (range.width() == 0)
    return range.high.x > 1 ? GroupSizes{range.high.x, false, fmt::format("groups = {}\n", range.high.x)}
                            : GroupSizes{};
  const double mean = sizes / sum;
  return {mean, true,
          fmt::format("groups = {{ mean = {:.3g}, sd = {:.3g}, min = {}, max = {} }}\n", mean,
                      std::sqrt(std::max(squares / sum - mean * mean, 0.0)), range.low.x, range.high.x)};
}

/// Returns the class names of the models that run beside the main one.
std::vector<std::string> submodels_of(const JsonValue& scenario) {
  std::vector<std::string> names;
  for (const nlohmann::json& attributes : scenario["attributesModel"].raw()) {
    for (const JsonValue& model : JsonValue(&attributes)["submodels"].items())
      names.push_back(model.text().substr(model.text().rfind('.') + 1));
  }
  return names;
}

class TopographyReader {
 public:
  TopographyReader(const JsonValue& scenario, const PlanOptions& options)
      : scenario_(scenario),
        topography_(scenario["topography"]),
        submodels_(submodels_of(scenario)),
        has_groups_(std::erase(submodels_, "CentroidGroupModel") > 0),
        imported_(floor(), options),
        routes_(imported_) {}

  ImportedScenario run() {
    add_targets();
    for (const JsonValue& changer : topography_["targetChangers"].items())
      routes_.add_changer(changer, within_reach(changer, changer["reachDistance"]));
    routes_.add_exits();
    for (const JsonValue& area : topography_["absorbingAreas"].items())
      routes_.add_absorbing_area(named("absorbing area", area), within_reach(area, deletion_distance(area)));
    for (const JsonValue& source : topography_["sources"].items()) add_source(source);
    add_people();
    routes_.add_states();
    for (const JsonValue& stairs : topography_["stairs"].items())
      imported_.add_area("zone", named("stairs", stairs), area_of(stairs), "speed_factor = 0.5\n");
    if (imported_.has("zone"))
      imported_.notes.emplace_back("guessed half of the usual speed on stairs, which lie flat in the plan");
    for (const JsonValue& area : topography_["measurementAreas"].items())
      imported_.add_area("area", named("area", area), area_of(area));
    if (repairs_ > 0)
      imported_.notes.push_back(fmt::format("repaired {} with crossing edges", count_of(repairs_, "polygon")));
    note_ignored();
    return std::move(imported_);
  }

 private:
  void note_ignored() {
    std::vector<std::string>& notes = imported_.notes;
    notes.push_back(fmt::format("ignored Vadere's model, its outputs and its finishTime{}",
                                finish() < kLatestTime ? fmt::format(" of {} s, at which sources end", finish()) : ""));
    if (!submodels_.empty())
      notes.push_back(fmt::format("ignored {}: {}", count_of(submodels_.size(), "submodel"), listed(submodels_)));
    for (const char* key : {"aerosolClouds", "droplets", "teleporter"}) {
      if (!topography_[key].raw().empty()) notes.push_back(fmt::format("ignored '{}'", key));
    }
    if (scenario_["attributesPsychology"]["usePsychologyLayer"].flag_or(false))
      notes.emplace_back("ignored the psychology layer, by which people wait, flee, change targets or make way");
    for (const char* key : {"stimulusInfos", "eventInfos"}) {
      if (!scenario_[key].raw().empty()) notes.push_back(fmt::format("ignored '{}'", key));
    }
    if (limited_ > 0)
      notes.push_back(
          fmt::format("repaired a speed or a radius that was out of bounds for {}", count_of(limited_, "crowd")));
    for (const auto& [what, names] : lost_) notes.push_back(fmt::format("{}: {}", what, listed(names)));
  }

  /// Notes what is lost of an element, in one line for all that lose the same.
  void lose(const std::string& what, const std::string& name) { lost_[what].push_back(name); }

  static JsonValue deletion_distance(const JsonValue& element) {
    return (element["absorber"] ? element["absorber"] : element)["deletionDistance"];
  }

  /// People count as there from this far off. Vadere's usual 0.1 m is less than a body.
  Shape within_reach(const JsonValue& element, const JsonValue& distance) {
    const double reach = std::min(distance.number_or(0), kWidestGap);
    return reach > 0.15 ? area_of(element).grown(reach) : area_of(element);
  }

  static int64_t id_of(const JsonValue& element) { return std::llround(element["id"].number_or(-1)); }
  static std::string named(const char* kind, const JsonValue& element) {
    return fmt::format("{} {}", kind, id_of(element));
  }

  [[nodiscard]] double finish() const {
    return std::min(scenario_["attributesSimulation"]["finishTime"].number_or(kLatestTime), kLatestTime);
  }

  Shape area_of(const JsonValue& element) {
    const Path outline = outline_of(element["shape"]);
    require_few_vertices(vertices_ += outline.size());
    return Shape::mended({outline}, repairs_);
  }

  std::vector<Shape> floor() {
    if (!topography_) topography_.refuse("this is missing, so it is no Vadere scenario");
    const JsonValue attributes = topography_["attributes"];
    const double wall = attributes["bounded"].flag_or(true) ? attributes["boundingBoxWidth"].number_or(0.5) : 0;
    std::vector<Shape> obstacles;
    for (const JsonValue& obstacle : topography_["obstacles"].items()) obstacles.push_back(area_of(obstacle));
    std::vector<Shape> parts = Shape::mended({rectangle_of(attributes["bounds"], std::max(wall, 0.0))}, repairs_)
                                   .difference(Shape::united(obstacles))
                                   .split();
    // Vadere's obstacles often leave slivers between them.
    std::erase_if(parts, [](const Shape& part) { return !has_room(part, kNarrowestFloor); });
    return parts;
  }

  void add_targets() {
    for (const JsonValue& target : topography_["targets"].items()) {
      const std::string name = named("target", target);
      const bool absorbs = (target["absorber"] ? target["absorber"]["enabled"] : target["absorbing"]).flag_or(true);
      const std::string wait = vadere_wait(target);
      routes_.add_target(id_of(target), within_reach(target, deletion_distance(target)), absorbs, wait);
      if (target["parallelEvents"].number_or(target["parallelWaiters"].number_or(0)) > 0)
        lose("ignored how many may wait at once, which a [[counter]] can limit", name);
      if (!absorbs && target["leavingSpeed"].number_or(target["nextSpeed"].number_or(-1)) >= 0)
        lose("ignored the leavingSpeed, for which a state has a speed_factor", name);
      if ((!wait.empty() && !target["individualWaiting"].flag_or(true)) ||
          target["waitingBehaviour"].text() == "TRAFFIC_LIGHT")
        lose("ignored the phases of a traffic light, so each person waits for the whole time", name);
    }
  }

  void add_source(const JsonValue& source) {
    const std::string name = named("source", source);
    const GroupSizes groups = has_groups_ ? group_sizes(source["groupSizeDistribution"]) : GroupSizes{};
    const std::optional<VadereSchedule> schedule = vadere_schedule(source, finish(), groups.mean);
    if (!schedule)
      return imported_.notes.push_back(fmt::format("ignored {}, from which nobody comes in time", in_quotes(name)));
    if (source["dynamicElementType"].text() == "CAR") return lose("ignored cars", name);
    if (!schedule->remark.empty()) lose("guessed that people " + schedule->remark, name);
    if (groups.vary)
      lose("guessed a normal distribution for the sizes of groups, and their mean for the number of people", name);
    Shape area = area_of(source);
    const auto on_floor = [&] { return imported_.floor().intersection(area); };
    if (on_floor().offset(-0.22).empty() && !on_floor().empty()) {
      area = area.offset(0.4);
      imported_.notes.push_back(fmt::format("repaired {}, which was too thin for a body", in_quotes(name)));
    }
    const bool as_crowd =
        schedule->at_start > 0 && schedule->at_start <= kDensestCrowd * on_floor().offset(-0.15).area();
    std::string keys = as_crowd ? fmt::format("count = {}\n", schedule->at_start) : schedule->keys;
    if (!on_floor().empty()) keys += routes_.keys_for(source["targetIds"]);
    const JsonValue own = source["spawner"]["eventElement"];
    imported_.add_area(as_crowd ? "crowd" : "source", name, area,
                       keys + groups.keys + person_keys(own ? own : topography_["attributesPedestrian"], {}, limited_));
  }

  void add_people() {
    for (const JsonValue& person : topography_["dynamicElements"].items()) {
      const std::string name = named("person", person["attributes"]);
      const Position p = position_of(person["position"]);
      if (!imported_.floor().contains(p)) {
        imported_.notes.push_back(fmt::format("ignored {}, who stands outside the floor", in_quotes(name)));
        continue;
      }
      if (person["type"].text() == "CAR") {
        lose("ignored cars", name);
        continue;
      }
      if (has_groups_ && !person["groupIds"].raw().empty())
        lose("ignored the groups of people who are placed by hand", name);
      const JsonValue speed = person["freeFlowSpeed"];
      const auto done = static_cast<size_t>(std::max(person["nextTargetListIndex"].number_or(0), 0.0));
      const auto [x, y] = imported_.placed(p);
      imported_.add("crowd", name,
                    fmt::format("at = [{}, {}]\n{}{}", x, y, routes_.keys_for(person["targetIds"], done),
                                person_keys(person["attributes"], speed ? std::optional(speed.number()) : std::nullopt,
                                            limited_)));
    }
  }

  JsonValue scenario_;
  JsonValue topography_;
  std::vector<std::string> submodels_;  ///< These are the ones that crowdsim has nothing like.
  bool has_groups_;
  std::map<std::string, std::vector<std::string>> lost_;
  size_t limited_ = 0;
  size_t repairs_ = 0;
  size_t vertices_ = 0;
  ImportedScenario imported_;
  VadereRoutes routes_;
};

}  // namespace

ImportedScenario read_vadere(const nlohmann::json& root, const PlanOptions& options) {
  const JsonValue file(&root);
  return TopographyReader(file["vadere"] ? file["vadere"] : file["scenario"], options).run();
}

}  // namespace crowdsim
