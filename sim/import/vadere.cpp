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

std::string person_keys(const JsonValue& person, std::optional<double> own_speed = {}) {
  const auto speed = [&](const char* key, double absent) {
    return std::clamp(person[key].number_or(absent), 0.0, kHighestSpeed);
  };
  const double mean = own_speed ? std::clamp(*own_speed, 0.0, kHighestSpeed) : speed("speedDistributionMean", 1.34);
  const double sd = own_speed ? 0 : speed("speedDistributionStandardDeviation", 0.26);
  const double min = std::min(speed("minimumSpeed", 0.5), mean);
  const double max = std::max(speed("maximumSpeed", 2.2), mean);
  return fmt::format("speed = {}\nradius = {}\n",
                     sd > 0 && max - min > 0.1 * sd
                         ? fmt::format("{{ mean = {}, sd = {}, min = {}, max = {} }}", mean, sd, min, max)
                         : fmt::format("{:.4g}", mean),
                     std::clamp(person["radius"].number_or(0.2), kSmallestRadius, kLargestRadius));
}

/// `fractions` are those of groups of 1, 2, and so on.
std::string group_keys(const JsonValue& fractions) {
  double sum = 0;
  double sizes = 0;
  double squares = 0;
  double size = 0;
  for (const JsonValue& fraction : fractions.items()) {
    const double weight = fraction.number(0, 1e9);
    size = std::min(size + 1, 30.0);
    sum += weight;
    sizes += weight * size;
    squares += weight * size * size;
  }
  if (sizes <= sum) return "";
  const double mean = sizes / sum;
  const double sd = std::sqrt(std::max(squares / sum - mean * mean, 0.0));
  if (sd < 0.01) return fmt::format("groups = {:.0f}\n", mean);
  return fmt::format("groups = {{ mean = {:.3g}, sd = {:.3g}, min = 1, max = {} }}\n", mean, sd, size);
}

class TopographyReader {
 public:
  explicit TopographyReader(const JsonValue& scenario)
      : scenario_(scenario), topography_(scenario["topography"]), imported_(floor()), routes_(imported_) {}

  ImportedScenario run() {
    add_targets();
    for (const JsonValue& changer : topography_["targetChangers"].items())
      routes_.add_changer(changer, area_of(changer));
    routes_.add_exits();
    for (const JsonValue& area : topography_["absorbingAreas"].items())
      imported_.add_area("exit", named("absorbing area", area), area_of(area));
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
    imported_.notes.push_back(
        fmt::format("ignored Vadere's model, its outputs and its finishTime{}",
                    finish() < kLatestTime ? fmt::format(" of {} s, at which sources end", finish()) : ""));
    for (const char* key : {"aerosolClouds", "droplets", "teleporter"}) {
      if (!topography_[key].raw().empty()) imported_.notes.push_back(fmt::format("ignored '{}'", key));
    }
    return imported_;
  }

 private:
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

  Shape floor() {
    if (!topography_) topography_.refuse("this is missing, so it is no Vadere scenario");
    const JsonValue attributes = topography_["attributes"];
    const double wall = attributes["bounded"].flag_or(true) ? attributes["boundingBoxWidth"].number_or(0.5) : 0;
    std::vector<Shape> obstacles;
    for (const JsonValue& obstacle : topography_["obstacles"].items()) obstacles.push_back(area_of(obstacle));
    std::vector<std::string> unsaid;  // Vadere's obstacles often leave slivers between them.
    return without_scraps(Shape::mended({rectangle_of(attributes["bounds"], std::max(wall, 0.0))}, repairs_)
                              .difference(Shape::united(obstacles)),
                          unsaid);
  }

  void add_targets() {
    size_t limited = 0;
    for (const JsonValue& target : topography_["targets"].items()) {
      const bool is_new = static_cast<bool>(target["absorber"]);
      const bool absorbs = (is_new ? target["absorber"]["enabled"] : target["absorbing"]).flag_or(true);
      // People count as there from this far off. Vadere's usual 0.1 m is less than a body.
      const double reach =
          std::min((is_new ? target["absorber"] : target)["deletionDistance"].number_or(0), kWidestGap);
      routes_.add_target(id_of(target), reach > 0.15 ? area_of(target).grown(reach) : area_of(target), absorbs,
                         vadere_wait(target));
      limited += target[is_new ? "parallelEvents" : "parallelWaiters"].number_or(0) > 0 ? 1 : 0;
    }
    if (limited > 0)
      imported_.notes.push_back(fmt::format("ignored how many may wait at once at {}; a [[counter]] can do that",
                                            count_of(limited, "target")));
  }

  void add_source(const JsonValue& source) {
    const std::string name = named("source", source);
    const std::optional<VadereSchedule> schedule = vadere_schedule(source, finish());
    if (!schedule)
      return imported_.notes.push_back(fmt::format("ignored {}, from which nobody comes in time", in_quotes(name)));
    Shape area = area_of(source);
    const auto on_floor = [&] { return imported_.floor().intersection(area); };
    if (on_floor().offset(-0.22).empty() && !on_floor().empty()) {
      area = area.offset(0.4);
      imported_.notes.push_back(fmt::format("repaired {}, which was too thin for a body", in_quotes(name)));
    }
    const bool as_crowd =
        schedule->at_start > 0 && schedule->at_start <= kDensestCrowd * on_floor().offset(-0.15).area();
    const std::string models = scenario_["attributesModel"].raw().dump();
    std::string keys = as_crowd ? fmt::format("count = {}\n", schedule->at_start) : schedule->keys;
    if (!on_floor().empty()) keys += routes_.keys_for(source["targetIds"]);
    if (models.find("CentroidGroupModel") != std::string::npos) keys += group_keys(source["groupSizeDistribution"]);
    imported_.add_area(as_crowd ? "crowd" : "source", name, area,
                       keys + person_keys(topography_["attributesPedestrian"]));
  }

  void add_people() {
    for (const JsonValue& person : topography_["dynamicElements"].items()) {
      const std::string name = named("person", person["attributes"]);
      const Position p = position_of(person["position"]);
      if (!imported_.floor().contains(p)) {
        imported_.notes.push_back(fmt::format("ignored {}, who stands outside the floor", in_quotes(name)));
        continue;
      }
      const JsonValue speed = person["freeFlowSpeed"];
      imported_.add(
          "crowd", name,
          fmt::format("at = [{}, {}]\n{}{}", p.x, p.y, routes_.keys_for(person["targetIds"]),
                      person_keys(person["attributes"], speed ? std::optional(speed.number()) : std::nullopt)));
    }
  }

  JsonValue scenario_;
  JsonValue topography_;
  size_t repairs_ = 0;
  size_t vertices_ = 0;
  ImportedScenario imported_;
  VadereRoutes routes_;
};

}  // namespace

ImportedScenario read_vadere(const nlohmann::json& root) {
  const JsonValue file(&root);
  return TopographyReader(file["vadere"] ? file["vadere"] : file["scenario"]).run();
}

}  // namespace crowdsim
